library_sources += files(
  'bake.c',
  'bake_codec.c',
  'collide.c',
  'cost.c',
  'emitter.c',
  'forces.c',
  'interval.c',
  'lattice.c',
  'prepared.c',
)
