python_tests += ['released/test_promises']
