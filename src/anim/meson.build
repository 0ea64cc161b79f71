library_sources += files(
  'deviation.c',
  'factor.c',
  'player.c',
  'readable.c',
  'review.c',
  'rig.c',
  'series.c',
)
