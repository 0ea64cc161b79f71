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

# Each folder adds its tests, as paths from here without their endings.
c_tests = []
python_tests = []
foreach folder : [
  'actors',
  'advice',
  'anim',
  'backend',
  'base',
  'class',
  'cli',
  'cluster',
  'commands',
  'curve',
  'display',
  'docs',
  'eval',
  'export',
  'film',
  'format',
  'geom',
  'gl',
  'import',
  'link',
  'load',
  'math',
  'media',
  'media/hdr',
  'options',
  'output',
  'preview',
  'released',
  'scene',
  'shot',
  'sim',
  'trace',
  'trace/path',
]
  subdir(folder)
endforeach

foreach name : c_tests
  program = executable(name.underscorify(), name + '.c', dependencies: support)
  test(name, program, env: settings, depends: import_helper, timeout: 300)
endforeach

pictures = executable('backend_test_pictures', 'backend/test_pictures.c', dependencies: support)
foreach name, flags : {
  'osmesa': 'renderer=gl gl-context=osmesa',
  'egl': 'renderer=gl gl-context=egl',
  'ray': 'renderer=ray',
  'baseline': 'renderer=ray simd=baseline',
}
  # The longest start first, so that no core waits for them at the end.
  test(
    'backend/test_pictures ' + name,
    pictures,
    env: settings + {'RENDERER': flags},
    timeout: 300,
    priority: 1,
  )
endforeach

# By file, since a folder such as trace/ has the name of one of Python's own modules.
fs = import('fs')
python = find_program('python3')
foreach name : python_tests
  test(
    name,
    python,
    args: ['-m', 'unittest', 'discover', '-s', fs.parent(name), '-p', fs.name(name) + '.py'],
    workdir: meson.current_source_dir(),
    env: settings + {'PYTHONPATH': meson.current_source_dir() / 'cli'},
    depends: [keyrender, libkeyrender, import_helper],
    timeout: 300,
    priority: name in ['shot/test_shots', 'class/test_class'] ? 2 : 1,
  )
endforeach
