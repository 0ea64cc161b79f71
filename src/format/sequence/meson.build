library_sources += files(
  'reader.c',
  'titles.c',
)
