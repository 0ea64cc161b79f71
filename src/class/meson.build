library_sources += files(
  'child.c',
  'class.c',
  'entry.c',
  'filming.c',
  'labels.c',
  'matches.c',
  'outputs.c',
  'page.c',
  'process.c',
  'reel.c',
  'row.c',
  'scenes.c',
  'sheet.c',
  'table.c',
  'unpack.c',
)

# Only the header: it is loaded at run time, so that other commands do not pay for it.
libraries += dependency('libarchive', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)
