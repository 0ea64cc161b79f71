library_sources += files(
  'file.c',
  'log.c',
  'memory.c',
  'path.c',
  'source.c',
  'staged_file.c',
  'suggest.c',
  'text.c',
  'threads.c',
)
