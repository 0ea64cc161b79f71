library_sources += files(
  'backdrop.c',
  'display.c',
  'guided_filter.c',
  'oidn.c',
  'srgb.c',
  'subject.c',
  'tone.c',
)
