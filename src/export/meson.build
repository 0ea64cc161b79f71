library_sources += files(
  'bitmap.c',
  'csg_mesh.c',
  'document.c',
  'export.c',
  'folder.c',
  'hierarchy.c',
  'joints.c',
  'materials.c',
  'meshing.c',
  'setting.c',
  'skins.c',
  'trees.c',
)
