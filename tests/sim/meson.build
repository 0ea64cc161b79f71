c_tests += [
  'sim/test_physics',
]
