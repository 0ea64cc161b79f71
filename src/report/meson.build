library_sources += files(
  'codes.c',
  'csv.c',
  'json.c',
  'json_tree.c',
  'modules.c',
  'names.c',
  'summary.c',
  'text.c',
)
