library_sources += files(
  'backdrop.c',
  'display.c',
  'srgb.c',
  'tone.c',
)
