c_tests += ['format/test_readers', 'format/test_values', 'geom/test_solids']
c_tests += ['format/test_modelling', 'format/test_capture', 'geom/test_surfaces']
python_tests += ['format/test_importing']
