library_sources += files(
  'cameras.c',
  'cues.c',
  'file_options.c',
  'fingerprint.c',
  'overrides.c',
  'scene.c',
  'shot.c',
  'shot_file.c',
  'soundtrack.c',
  'textures.c',
)
