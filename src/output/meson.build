library_sources += files(
  'formats.c',
  'outputs.c',
  'pattern.c',
  'pictures.c',
  'plan.c',
  'resume.c',
  'run.c',
  'sheet.c',
  'stamp.c',
  'stored_frame.c',
  'video.c',
)
