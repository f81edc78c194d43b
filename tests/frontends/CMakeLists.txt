add_script_tests(frontends)
