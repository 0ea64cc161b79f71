library_sources += files(
  'snapshot.c',
  'sprites.c',
  'texture.c',
)
