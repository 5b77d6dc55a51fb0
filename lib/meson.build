library = static_library(
  'kilnfft',
  'arrays.cpp',
  'axis_planner.cpp',
  'batch.cpp',
  'bind.cpp',
  'chain.cpp',
  'cost_models.cpp',
  'cuda_device.cpp',
  'entry_points.cpp',
  'executable.cpp',
  'interpreter_search.cpp',
  'itinerary.cpp',
  'joint_axes.cpp',
  'launch_request.cpp',
  'leaf_chooser.cpp',
  'long_bluestein.cpp',
  'lower.cpp',
  'lower_axis.cpp',
  'overlap.cpp',
  'pass.cpp',
  'plan.cpp',
  'planner.cpp',
  'prefetch.cpp',
  'problem.cpp',
  'problem_text.cpp',
  'recipe.cpp',
  'recipe_search.cpp',
  'tables.cpp',
  'task.cpp',
  'validate.cpp',
  kernel_list,
  portable_list,
  registry_source,
  include_directories: [project_includes, generated_includes],
  dependencies: cudart,
  cpp_args: '-DKILNFFT_HAS_PTX=@0@'.format(get_option('ptx')),
  link_whole: [kernels, model, portable_kernels],
  pic: true,
  install: true,
)
install_subdir('../include/kilnfft', install_dir: get_option('includedir'))

kilnfft_dep = declare_dependency(link_with: library, include_directories: public_includes, dependencies: cudart)
meson.override_dependency('kilnfft', kilnfft_dep)

# The tests and tools share one copy of the kernels, and see the library's insides.
shared_build = shared_library(
  'kilnfft_internal',
  link_whole: library,
  dependencies: cudart,
  link_language: 'cpp',
  build_by_default: false,
)
kilnfft_internal = declare_dependency(link_with: shared_build, include_directories: project_includes)
