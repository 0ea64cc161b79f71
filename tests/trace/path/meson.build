c_tests += [
  'trace/path/test_frames',
  'trace/path/test_lights',
  'trace/path/test_materials',
  'trace/path/test_phong',
]
python_tests += ['trace/path/test_path_renderer']
