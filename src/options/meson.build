library_sources += files(
  'options.c',
  'schema.c',
  'settle.c',
  'timeline.c',
  'values.c',
)
