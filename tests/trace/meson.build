c_tests += ['raster/test_agreement', 'trace/test_effects', 'trace/test_sprites', 'trace/test_tracer']
python_tests += ['cli/test_speed']
