library_sources += files(
  'blocks.c',
  'flats.c',
  'grounds.c',
  'lighting.c',
  'modules.c',
  'paints.c',
  'parts.c',
  'placing.c',
  'statement.c',
  'words.c',
)
