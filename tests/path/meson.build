c_tests += ['path/test_frames', 'path/test_lights', 'path/test_materials']
python_tests += ['path/test_path_renderer']
