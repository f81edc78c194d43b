add_script_tests(manual)
