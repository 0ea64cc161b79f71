c_tests += [
  'format/test_encoding',
  'format/test_json',
  'format/test_modelling',
  'format/test_paths',
  'format/test_readers',
  'format/test_shapes_and_paints',
  'format/test_values',
]
python_tests += ['format/test_forms']
