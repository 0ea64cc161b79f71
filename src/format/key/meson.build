library_sources += files(
  'map.c',
  'reader.c',
  'writer.c',
)
