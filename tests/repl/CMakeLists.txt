add_script_tests(repl)
