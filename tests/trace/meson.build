c_tests += ['trace/test_effects', 'trace/test_sprites', 'trace/test_tracer']
