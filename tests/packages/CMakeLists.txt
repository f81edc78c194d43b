add_script_tests(packages)
set_tests_properties(packages.subproject_test PROPERTIES TIMEOUT 2400 PROCESSORS 2)
