library_sources += files(
  'bounds.c',
  'bvh.c',
  'collider.c',
  'csg.c',
  'mesh.c',
  'outline.c',
  'smoothing.c',
  'solid.c',
  'surface.c',
  'tessellate.c',
  'torus.c',
)
