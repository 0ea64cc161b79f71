library_sources += files(
  'events.c',
  'feet.c',
  'gait.c',
  'pace.c',
  'planner.c',
  'start.c',
  'steering.c',
  'walls.c',
)
