library_sources += files(
  'codes.c',
  'csv.c',
  'json.c',
  'text.c',
)
