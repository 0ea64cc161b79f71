data = meson.project_source_root() / 'data'

support = declare_dependency(
  link_with: static_library('support', 'support/support.c', dependencies: [internals, cmocka]),
  include_directories: '.',
  compile_args: '-DDATA="@0@"'.format(data),
  dependencies: [internals, cmocka],
)

settings = {
  'KEYRENDER': keyrender.full_path(),
  'BUILD_FOLDER': meson.project_build_root(),
  'SANITIZED': get_option('b_sanitize') == 'none' ? '' : 'yes',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support/leaks.txt',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'PYTHONDONTWRITEBYTECODE': '1',
}

foreach name : [
  'raster/test_agreement',
  'trace/test_tracer',
  'anim/test_factors',
  'base/test_text',
  'anim/test_tracks',
  'curve/test_cubics',
  'curve/test_curve',
  'shot/test_cameras',
  'format/test_readers',
  'format/test_values',
  'geom/test_solids',
  'math/test_rotations',
]
  program = executable(name.underscorify(), name + '.c', dependencies: support)
  test(name, program, env: settings, timeout: 300)
endforeach

pictures = executable('batch_test_pictures', 'batch/test_pictures.c', dependencies: support)
foreach name, flags : {
  'osmesa': 'renderer=gl gl-context=osmesa',
  'egl': 'renderer=gl gl-context=egl',
  'ray': 'renderer=ray',
  'baseline': 'renderer=ray simd=baseline',
}
  test('batch/test_pictures ' + name, pictures, env: settings + {'RENDERER': flags}, timeout: 300)
endforeach

python = find_program('python3')
foreach name : [
  'batch',
  'check',
  'formats',
  'forms',
  'install',
  'limits',
  'loading',
  'outputs',
  'shots',
  'tools',
  'usage',
]
  test(
    'cli/test_' + name,
    python,
    args: ['-m', 'unittest', 'test_' + name],
    workdir: meson.current_source_dir() / 'cli',
    env: settings,
    depends: [keyrender, libkeyrender],
    timeout: 300,
  )
endforeach
