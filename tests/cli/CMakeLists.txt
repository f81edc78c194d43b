find_package(nlohmann_json REQUIRED)

add_executable(lanewise_cli_test cli_test.cpp relaxed_check_test.cpp)
add_dependencies(lanewise_cli_test lanewise_cli)
target_include_directories(lanewise_cli_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_cli_test
  PRIVATE nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
target_compile_definitions(lanewise_cli_test PRIVATE
  LANEWISE_ROOT="${PROJECT_SOURCE_DIR}" LANEWISE_PROGRAM="$<TARGET_FILE:lanewise_cli>")
gtest_discover_tests(lanewise_cli_test TEST_PREFIX cli.)

add_script_tests(cli)
