library_sources += files(
  'covering.c',
  'deviation.c',
  'readable.c',
  'review.c',
  'series.c',
)
