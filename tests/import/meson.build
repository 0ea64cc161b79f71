c_tests += ['import/test_capture', 'import/test_gltf_values', 'import/test_message']
python_tests += [
  'import/test_gltf',
  'import/test_height_fields',
  'import/test_helper',
  'import/test_polygons',
]
