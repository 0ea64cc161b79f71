c_tests += ['geom/test_solids', 'geom/test_surfaces']
