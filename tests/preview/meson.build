python_tests += []
