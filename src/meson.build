libraries = [
  compiler.find_library('m'),
  dependency('threads'),
  dependency('dl'),
]

library_sources = []

# Each folder lists its own sources, and the libraries that only it uses.
foreach folder : [
  'base',
  'math',
  'curve',
  'image',
  'geom',
  'model',
  'snapshot',
  'scene',
  'shot',
  'format',
  'format/cue',
  'format/key',
  'format/ray',
  'format/sequence',
  'format/shot',
  'import',
  'link',
  'anim',
  'anim/analysis',
  'actors',
  'sim',
  'eval',
  'report',
  'trace',
  'trace/path',
  'gl',
  'display',
  'media',
  'media/hdr',
  'advice',
  'export',
  'backend',
  'options',
  'output',
  'load',
  'render',
  'film',
  'commands',
  'class',
  'api',
  'preview',
  'cli',
]
  subdir(folder)
endforeach

archive = static_library(
  'keyrender_internals',
  library_sources,
  c_args: strict_warnings,
  include_directories: all_headers,
  dependencies: libraries,
  link_whole: kernels,
  gnu_symbol_visibility: 'hidden',
)

# The program links the archive, so that it runs wherever it is installed or copied.
internals = declare_dependency(
  include_directories: all_headers,
  link_with: archive,
  dependencies: libraries,
)

libkeyrender = shared_library(
  'keyrender',
  link_whole: archive,
  dependencies: libraries,
  version: meson.project_version(),
  install: true,
)
