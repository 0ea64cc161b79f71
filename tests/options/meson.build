c_tests += ['options/test_table']
