library_sources += files(
  'appearance.c',
  'camera.c',
  'evaluator.c',
  'framing.c',
  'particles.c',
  'shapes.c',
  'strands.c',
)
