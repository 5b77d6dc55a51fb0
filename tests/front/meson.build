front_tests = executable(
  'kilnfft-front-tests',
  '../main_test.cpp',
  'cufft_test.cpp',
  'hipfft_from_c.c',
  'hipfft_test.cpp',
  'several_gpus_test.cpp',
  'sharing_test.cpp',
  dependencies: [graphs, support, unit_test_framework, workloads],
  link_with: [entry_points['cufft'], entry_points['hipfft'], front_core],
  link_language: 'cpp',
  override_options: ['optimization=1'],
)
foreach suite : ['cufft', 'hipfft', 'several_gpus', 'shared_work_areas']
  test(suite, front_tests, args: f'--run_test=@suite@', workdir: meson.project_source_root(), timeout: 3000)
endforeach

test(
  'the log names plans and causes',
  find_program('check_log.sh'),
  args: [front_tests, '--run_test=cufft/a_missing_work_area'],
)
test(
  'the shared front exports what cuFFT does',
  find_program('check_exports.sh'),
  args: [preloadable_cufft, meson.get_compiler('cuda').cmd_array()],
)
