python_tests += ['cluster/test_scripts']
