c_tests += []
