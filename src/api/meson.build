library_sources += files(
  'class.c',
  'describe.c',
  'project.c',
  'tools.c',
)
