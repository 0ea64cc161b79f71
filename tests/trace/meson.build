c_tests += ['raster/test_agreement', 'trace/test_sprites', 'trace/test_tracer']
