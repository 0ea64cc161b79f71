c_tests += ['scene/test_deform', 'scene/test_joint_index']
