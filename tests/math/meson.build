c_tests += ['math/test_rotations']
