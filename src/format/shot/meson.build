library_sources += files(
  'cast.c',
  'constraints.c',
  'header.c',
  'includes.c',
  'keys.c',
  'members.c',
  'physics.c',
  'reader.c',
  'sound.c',
  'subjects.c',
  'timing.c',
  'track.c',
)
