add_script_tests(python)
preload_sanitizer(python.pip_test)
# pip has CMake configure the build folder again.
set_tests_properties(python.pip_test PROPERTIES RUN_SERIAL ON)
