c_tests += ['media/hdr/test_frame_files', 'media/hdr/test_panoramas']
