python_tests += ['output/test_honesty']
