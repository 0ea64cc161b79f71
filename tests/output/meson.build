python_tests += ['output/test_formats', 'output/test_honesty', 'output/test_outputs']
