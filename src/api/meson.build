library_sources += files(
  'project.c',
  'tools.c',
)
