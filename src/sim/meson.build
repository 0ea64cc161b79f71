library_sources += files(
  'bake.c',
  'bake_codec.c',
  'collide.c',
  'emitter.c',
  'forces.c',
  'interval.c',
  'lattice.c',
  'model.c',
)
