c_tests += [
  'import/test_capture',
]
python_tests += [
  'import/test_importing',
]
