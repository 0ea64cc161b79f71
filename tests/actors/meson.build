c_tests += [
  'actors/test_cues',
  'actors/test_timeline',
]
python_tests += [
  'actors/test_model_clips',
]
