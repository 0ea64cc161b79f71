python_tests += [
  'cli/test_batch',
  'cli/test_install',
  'cli/test_limits',
  'cli/test_speed',
  'cli/test_usage',
]
