c_tests += [
  'actors/test_cues',
]
