library_sources += files(
  'bake_file.c',
  'job.c',
  'pipeline.c',
  'playback.c',
  'renderer.c',
  'shot_source.c',
  'source.c',
)
