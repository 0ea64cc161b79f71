library_sources += files(
  'backdrop.c',
  'composite.c',
  'display.c',
  'foreground.c',
  'guided_filter.c',
  'oidn.c',
  'srgb.c',
  'tone.c',
)
