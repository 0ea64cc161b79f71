c_tests += [
  'base/test_shared_library',
  'base/test_threads',
  'format/test_encoding',
  'format/test_json',
  'media/test_decode',
  'media/test_deflate',
  'media/test_glyphs',
  'media/test_mixer',
  'media/test_title',
  'media/test_video',
]
python_tests += ['media/test_encoders', 'media/test_sound_files']
