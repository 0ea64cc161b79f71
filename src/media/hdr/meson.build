library_sources += files(
  'deep_png.c',
  'exr.c',
  'exr_lossy.c',
  'exr_read.c',
  'exr_write.c',
  'panorama.c',
  'passes.c',
  'radiance.c',
)

# Only its C core is used.
libraries += dependency('OpenEXR', version: '>=3.1.3', include_type: 'system')
