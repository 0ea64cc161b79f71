library_sources += files(
  'camera.c',
  'clip.c',
  'light.c',
  'material.c',
  'material_properties.c',
)
