c_tests += ['display/test_denoise', 'display/test_display']
python_tests += ['display/test_deep_frames']
