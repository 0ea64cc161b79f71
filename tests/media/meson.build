c_tests += [
  'media/test_decode',
  'media/test_deflate',
  'media/test_glyphs',
  'media/test_mixer',
  'media/test_title',
  'media/test_video',
]
python_tests += ['media/test_encoders', 'media/test_sound_files']
