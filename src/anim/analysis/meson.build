library_sources += files(
  'deviation.c',
  'readable.c',
  'review.c',
  'series.c',
)
