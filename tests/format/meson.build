c_tests += ['format/test_readers', 'format/test_values', 'geom/test_solids']
