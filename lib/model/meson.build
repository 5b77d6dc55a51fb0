# All that genfft and the runtime share: the description of a kernel and the model of its cost.
model = static_library(
  'kilnfft_model',
  'cost/cost_model.cpp',
  'cost/cost_table.cpp',
  'cost/demand.cpp',
  'cost/memory_demand.cpp',
  'cost/traffic.cpp',
  'kernel/candidates.cpp',
  'kernel/families.cpp',
  'kernel/kernel_spec.cpp',
  'kernel/layout.cpp',
  'kernel/number_theory.cpp',
  'kernel/schedule.cpp',
  'kernel/tile_map.cpp',
  'kernel/tile_program.cpp',
  include_directories: project_includes,
  pic: true,
)
