library_sources += files(
  'constraints.c',
  'factor.c',
  'fade.c',
  'gait.c',
  'motion.c',
  'plan.c',
  'player.c',
  'pose.c',
  'rig.c',
  'surfaces.c',
  'takes.c',
)
