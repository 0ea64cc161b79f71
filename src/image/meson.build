library_sources += files(
  'difference.c',
  'picture.c',
  'sample_pattern.c',
)
