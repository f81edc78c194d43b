add_script_tests(cliffs)
