python_tests += [
  'shot/test_includes',
  'shot/test_key_layers',
]
c_tests += [
  'shot/test_overrides',
  'shot/test_sounds',
]
