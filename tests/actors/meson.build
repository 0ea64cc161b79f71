c_tests += ['actors/test_cues', 'actors/test_events']
python_tests += ['actors/test_live_cues', 'actors/test_model_clips']
