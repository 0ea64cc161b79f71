library_sources += files(
  'camera.c',
  'framing.c',
  'shot.c',
  'staging.c',
)
