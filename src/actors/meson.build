library_sources += files(
  'feet.c',
  'gait.c',
  'pace.c',
  'planner.c',
  'start.c',
  'steering.c',
  'timeline.c',
  'walls.c',
)
