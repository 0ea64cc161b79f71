library_sources += files(
  'advice.c',
  'faces.c',
  'lighting.c',
  'probe.c',
  'thinning.c',
)
