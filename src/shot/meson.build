library_sources += files(
  'cast.c',
  'cast_bind.c',
  'constraint_bind.c',
  'cues.c',
  'length.c',
  'physics_bind.c',
  'script.c',
  'script_bind.c',
)
