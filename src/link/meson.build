library_sources += files(
  'clip_reader.c',
  'joints.c',
  'linker.c',
)
