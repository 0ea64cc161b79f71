library_sources += files(
  'csv.c',
  'json.c',
  'text.c',
)
