library_sources += files(
  'cubics.c',
  'cubics_build.c',
  'curve.c',
  'flatten.c',
  'path.c',
)
