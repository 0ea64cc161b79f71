c_tests += ['sim/test_physics']
python_tests += ['sim/test_particles']
