library_sources += files(
  'affine.c',
  'euler.c',
  'polar.c',
  'quaternion.c',
)
