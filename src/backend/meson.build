library_sources += files(
  'backend.c',
  'gl.c',
  'path.c',
  'ray.c',
)
