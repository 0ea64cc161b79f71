c_tests += ['shot/test_overrides', 'shot/test_sounds']
python_tests += ['shot/test_includes', 'shot/test_key_layers', 'shot/test_shots']
