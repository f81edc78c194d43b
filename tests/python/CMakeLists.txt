add_script_tests(python)
preload_sanitizer(python.pip_test)
