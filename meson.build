project(
  'kilnfft',
  ['c', 'cpp', 'cuda'],
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.7.0',  # older ones keep stale .cu objects when a header changes
  default_options: [
    'b_ndebug=true',
    'c_std=c11',
    'cpp_std=c++20',
    'cuda_std=c++20',
    'debug=false',
    'optimization=2',
    'pkgconfig.relocatable=true',
    'warning_level=2',
  ],
)

# Designated initialisers leave members to their defaults on purpose.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')

# A parent's debug build must not slow down genfft or the planner.
if meson.is_subproject()
  add_project_arguments('-O2', '-DNDEBUG', language: 'cpp')
endif

public_includes = include_directories('include')
project_includes = [include_directories('.'), public_includes]

cudart = dependency('cuda', version: '>=13', modules: ['cudart_static'], include_type: 'system')
cuda_headers = cudart.partial_dependency(compile_args: true, includes: true)
fmt = dependency('fmt')

subdir('lib/model')
subdir('genfft')
subdir('codelets')
subdir('lib')
subdir('lib/front')

if not meson.is_subproject()
  subdir('packaging')
endif

if get_option('tools') and not meson.is_subproject()
  subdir('perf/workloads')
  subdir('perf')
  subdir('examples')
  subdir('tests')
endif
