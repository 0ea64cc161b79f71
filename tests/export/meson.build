c_tests += ['export/test_csg_mesh']
python_tests += ['export/test_export']
