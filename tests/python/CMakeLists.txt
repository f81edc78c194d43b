add_script_tests(python)
