library_sources += files(
  'bind.c',
  'capture.c',
  'clip.c',
  'expand.c',
  'length.c',
  'measure.c',
  'module.c',
  'rigid.c',
  'scene.c',
  'script.c',
  'script_bind.c',
  'studio.c',
)
