library_sources += files(
  'arguments.c',
  'declarations.c',
  'indices.c',
  'polygons.c',
  'reader.c',
  'setting.c',
  'shapes.c',
  'structure.c',
)
subdir('modelling')
