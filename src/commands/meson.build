library_sources += files(
  'compare.c',
  'convert.c',
  'cue_feed.c',
  'curves.c',
  'describe.c',
  'diff.c',
  'encode.c',
  'export.c',
  'live.c',
  'render.c',
  'review.c',
  'trajectories.c',
)
