library_sources += files(
  'blocks.c',
  'flats.c',
  'grounds.c',
  'modules.c',
  'paints.c',
  'parts.c',
  'placing.c',
  'staging.c',
  'statement.c',
  'words.c',
)
