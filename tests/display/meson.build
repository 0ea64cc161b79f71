c_tests += [
  'display/test_denoise',
  'display/test_display',
  'display/test_frame_files',
  'display/test_panoramas',
]
python_tests += ['display/test_deep_frames']
