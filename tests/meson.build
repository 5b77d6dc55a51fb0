subdir('emulator')

fftw = dependency('fftw3l')
support = declare_dependency(
  link_with: static_library(
    'support',
    'support/guarded_buffer.cpp',
    'support/oracle.cpp',
    'support/testbed.cpp',
    'support/verify.cpp',
    dependencies: [eigen, emulator, fftw, fmt],
  ),
  dependencies: [emulator, fftw, fmt, dependency('threads')],
)

verify = executable('kilnfft-verify', 'verify_main.cpp', dependencies: [support, workloads])

examples_on_the_test_device = {}
foreach name, source : example_sources
  examples_on_the_test_device += {
    name: executable(
      name,
      source,
      'support/example_runtime.cpp',
      dependencies: [support, cudart.partial_dependency(compile_args: true, includes: true)],
    ),
  }
endforeach

all_radices = []
foreach radix : range(2, 129)
  all_radices += radix.to_string()
endforeach
printed_codelets = static_library(
  'printed_codelets',
  'support/printed_codelets.cpp',
  custom_target(output: 'all_codelets.inc', command: [genfft, '--codelets', all_radices], capture: true),
  include_directories: emulator_includes,
  override_options: ['optimization=0', 'debug=false', 'b_sanitize=none'],
)

suites = [
  'lengths',
  'real',
  'narrow',
  'kernels',
  'layouts',
  'api',
  'catalogue',
  'checkers',
  'codelets',
  'costs',
  'model',
  'planner',
  'problem_text',
  'tools',
]
sources = ['main_test.cpp']
foreach suite : suites
  sources += f'@suite@_test.cpp'
endforeach

unit_test_framework = dependency('boost', modules: ['unit_test_framework'], static: true)
tests = executable(
  'kilnfft-tests',
  sources,
  cpp_args: '-DKILNFFT_DEFAULT_CATALOGUE=@0@'.format(get_option('catalogue') == 'default'),
  dependencies: [analysis, eigen, generator, support, unit_test_framework, workloads],
  link_with: printed_codelets,
  override_options: ['optimization=1'],
)

# Shown even when they pass, since they say where the tests run.
foreach name, example : examples_on_the_test_device
  test(name, example, verbose: true, priority: 1, timeout: 300)
endforeach
foreach suite : suites
  test(suite, tests, args: f'--run_test=@suite@', workdir: meson.project_source_root(), timeout: 3000)
endforeach

test('verify a problem', verify, args: ['inv f64 12x10 batch=3 in-place', '--every', '--max=9'], timeout: 300)
test('verify reports a fault', verify, args: ['f32 8@1:0'], should_fail: true)
test('verify refuses an idle option', verify, args: ['--like', 'f64', '64'], should_fail: true)

subdir('front')

# These report a skip where there is no GPU.
test(
  'gpu only',
  executable(
    'kilnfft-gpu-tests',
    'gpu_main_test.cpp',
    'huge_test.cpp',
    'streams_test.cpp',
    dependencies: [cudart, support, unit_test_framework],
    link_with: static_library(
      'test_kernels',
      'support/stream_kernels.cu',
      'support/tone_kernels.cu',
      include_directories: project_includes,
      cuda_args: nvcc_arguments,
    ),
    link_language: 'cpp',
  ),
  timeout: 600,
  is_parallel: false,
)
