python_tests += [
  'course/test_submissions',
]
