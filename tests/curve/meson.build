c_tests += ['curve/test_cubics', 'curve/test_curve']
