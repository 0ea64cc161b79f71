library_sources += files(
  'blur.c',
  'snapshot.c',
  'sprites.c',
  'texture.c',
)
