python_tests += ['film/test_cutting', 'film/test_jobs', 'film/test_sound']
