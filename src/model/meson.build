library_sources += files(
  'camera.c',
  'clip.c',
  'light.c',
)
