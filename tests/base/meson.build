c_tests += [
  'base/test_text',
]
