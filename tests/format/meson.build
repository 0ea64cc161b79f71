c_tests += [
  'format/test_modelling',
  'format/test_readers',
  'format/test_values',
]
