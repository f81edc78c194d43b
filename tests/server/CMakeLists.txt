add_executable(lanewise_client_test client_test.cpp)
add_dependencies(lanewise_client_test lanewise_cli)
target_include_directories(lanewise_client_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_client_test PRIVATE Lanewise::client GTest::gtest_main)
target_compile_definitions(lanewise_client_test PRIVATE
  LANEWISE_PROGRAM="$<TARGET_FILE:lanewise_cli>")
gtest_discover_tests(lanewise_client_test TEST_PREFIX server.)

add_script_tests(server)
