library_sources += files(
  'cast.c',
  'constraints.c',
  'keys.c',
  'members.c',
  'physics.c',
  'reader.c',
  'subjects.c',
  'track.c',
)
