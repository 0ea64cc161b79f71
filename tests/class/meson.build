python_tests += ['class/test_class']
