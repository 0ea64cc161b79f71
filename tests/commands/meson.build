python_tests += ['commands/test_check', 'commands/test_tools']
