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

# Paths from here, without their endings.
c_tests = [
  'anim/test_constraints',
  'anim/test_cues',
  'anim/test_factors',
  'anim/test_layers',
  'anim/test_tracks',
  'base/test_text',
  'curve/test_cubics',
  'curve/test_curve',
  'math/test_rotations',
  'shot/test_cameras',
  'sim/test_physics',
]
python_tests = [
  'cli/test_actors',
  'cli/test_batch',
  'cli/test_check',
  'cli/test_formats',
  'cli/test_forms',
  'cli/test_install',
  'cli/test_limits',
  'cli/test_loading',
  'cli/test_outputs',
  'cli/test_particles',
  'cli/test_shots',
  'cli/test_tools',
  'cli/test_usage',
]
subdir('format')
subdir('trace')

foreach name : c_tests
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
  # The longest start first, so that no core waits for them at the end.
  test(
    'batch/test_pictures ' + name,
    pictures,
    env: settings + {'RENDERER': flags},
    timeout: 300,
    priority: 1,
  )
endforeach

python = find_program('python3')
foreach name : python_tests
  test(
    name,
    python,
    args: ['-m', 'unittest', name + '.py'],
    workdir: meson.current_source_dir(),
    env: settings + {'PYTHONPATH': meson.current_source_dir() / 'cli'},
    depends: [keyrender, libkeyrender],
    timeout: 300,
  )
endforeach
