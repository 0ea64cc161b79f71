c_tests += [
  'anim/test_clips',
  'anim/test_constraints',
  'anim/test_factors',
  'anim/test_layers',
  'anim/test_posing',
  'anim/test_tracks',
]
