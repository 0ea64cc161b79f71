project(
  'keyrender',
  'c',
  version: '0.2.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'b_ndebug=if-release', 'warning_level=2'],
)

compiler = meson.get_compiler('c')

# Without contraction, every CPU rounds alike and gives the same pixels.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DKR_VERSION="@0@"'.format(meson.project_version()),
  '-ffp-contract=off',
  '-fno-math-errno',
  language: 'c',
)

strict_warnings = compiler.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

public_headers = include_directories('include')
all_headers = include_directories('include', 'src')

subdir('src')

keyrender = executable(
  'keyrender',
  cli_sources,
  built_in_helper,
  c_args: strict_warnings,
  dependencies: internals,
  install: true,
)

# Runs libassimp for the library. The program above is its own helper.
import_helper = executable(
  'keyrender-import',
  helper_main,
  c_args: strict_warnings,
  dependencies: internals,
  install: true,
  install_dir: helper_folder,
)

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
if get_option('fuzz')
  subdir('tests/fuzz')
endif

install_subdir('include/keyrender', install_dir: get_option('includedir'))
install_subdir(
  'data',
  install_dir: get_option('datadir') / 'keyrender',
  strip_directory: true,
)
install_subdir('docs', install_dir: get_option('datadir') / 'doc/keyrender', strip_directory: true)
install_data(
  'scripts/cluster/keyrender-cluster.sh',
  'scripts/cluster/keyrender-parallel',
  'scripts/cluster/keyrender-slurm',
  install_dir: get_option('bindir'),
)
install_data(
  'scripts/completion.bash',
  rename: 'keyrender',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
if meson.can_run_host_binaries()
  custom_target(
    output: 'keyrender.1',
    command: [find_program('scripts/make_man_page.py'), keyrender, '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
import('pkgconfig').generate(
  libraries: '-L${libdir} -lkeyrender',
  name: 'keyrender',
  description: 'Renders .ray scenes and .key keyframes',
)
