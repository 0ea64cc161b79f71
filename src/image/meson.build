library_sources += files(
  'difference.c',
  'frame.c',
  'glow.c',
  'mipmap.c',
  'picture.c',
  'sample_pattern.c',
)
