library_sources += files(
  'snapshot.c',
  'stage.c',
)
