c_tests += ['raster/test_agreement', 'trace/test_tracer']
