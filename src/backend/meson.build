library_sources += files(
  'backend.c',
  'gl.c',
  'ray.c',
)
