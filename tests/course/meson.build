python_tests += [
  'course/test_diagnostics',
  'course/test_students',
  'course/test_submissions',
]
