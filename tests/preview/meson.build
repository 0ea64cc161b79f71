python_tests += ['preview/test_page', 'preview/test_server']
