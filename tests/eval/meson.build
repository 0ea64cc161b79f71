c_tests += ['eval/test_cameras']
