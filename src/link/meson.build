library_sources += files(
  'clip_reader.c',
  'files.c',
  'joints.c',
  'linker.c',
  'models.c',
  'motion.c',
)
