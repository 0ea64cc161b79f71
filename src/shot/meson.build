library_sources += files(
  'camera.c',
  'framing.c',
  'particles.c',
  'placing.c',
  'shot.c',
  'staging.c',
  'strands.c',
)
