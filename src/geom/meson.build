library_sources += files(
  'bounds.c',
  'bvh.c',
  'csg.c',
  'mesh.c',
  'solid.c',
  'tessellate.c',
  'torus.c',
)
