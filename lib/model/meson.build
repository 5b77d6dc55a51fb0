# All that genfft and the runtime share: the description of a kernel and the model of its cost.
model = static_library(
  'kilnfft_model',
  'cost.cpp',
  'cost_table.cpp',
  'demand.cpp',
  'device_description.cpp',
  'kernel_spec.cpp',
  'layout.cpp',
  'memory_demand.cpp',
  'number_theory.cpp',
  'schedule.cpp',
  'search.cpp',
  'tile_map.cpp',
  'tile_program.cpp',
  'traffic.cpp',
  include_directories: project_includes,
  pic: true,
)
