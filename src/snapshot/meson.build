library_sources += files(
  '../model/material.c',
  '../model/material_properties.c',
  'snapshot.c',
  'sprites.c',
)
