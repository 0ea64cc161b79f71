python_tests += [
  'advice/test_advice',
]
