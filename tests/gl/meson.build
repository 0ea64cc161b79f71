c_tests += ['gl/test_agreement']
