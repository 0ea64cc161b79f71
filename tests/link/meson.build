python_tests += ['link/test_characters', 'link/test_linking']
