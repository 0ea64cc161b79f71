library_sources += files(
  'options.c',
  'settle.c',
  'timeline.c',
  'values.c',
)
