library_sources += files(
  'describe.c',
  'project.c',
  'tools.c',
)
