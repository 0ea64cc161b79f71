library_sources += files(
  'capture.c',
  'expand.c',
  'measure.c',
  'module.c',
  'rigid.c',
  'scene.c',
  'select.c',
  'studio.c',
)
