library_sources += files(
  'pace.c',
  'planner.c',
  'start.c',
  'steering.c',
  'walls.c',
)
