c_tests += ['base/test_shared_library', 'base/test_text', 'base/test_threads']
