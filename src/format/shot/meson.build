library_sources += files(
  'keys.c',
  'reader.c',
  'track.c',
)
