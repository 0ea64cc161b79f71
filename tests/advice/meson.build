python_tests += ['advice/test_advice', 'advice/test_submissions']
