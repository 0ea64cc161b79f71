library_sources += files(
  'backdrop.c',
  'display.c',
  'srgb.c',
  'subject.c',
  'tone.c',
)
