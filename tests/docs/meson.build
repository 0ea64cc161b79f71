python_tests += ['docs/test_diagnostics', 'docs/test_guides', 'docs/test_links']
