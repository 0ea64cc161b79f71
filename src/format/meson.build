library_sources += files(
  'clip_reader.c',
  'cue_reader.c',
  'cue_writer.c',
  'encoding.c',
  'finder.c',
  'json.c',
  'key_reader.c',
  'key_writer.c',
  'lexer.c',
  'loader.c',
  'number.c',
  'override.c',
  'path_reader.c',
  'report_csv.c',
  'report_json.c',
  'report_text.c',
  'values.c',
)

subdir('import')

libraries += dependency('libcjson', include_type: 'system')
