python_tests += ['load/test_loading']
