library_sources += files(
  'encoding.c',
  'json.c',
  'lexer.c',
  'number.c',
  'override.c',
  'path_reader.c',
  'values.c',
)

libraries += dependency('libcjson', include_type: 'system')
