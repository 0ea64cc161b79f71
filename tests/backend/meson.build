c_tests += ['backend/test_materials']
