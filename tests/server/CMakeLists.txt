find_package(CURL REQUIRED)
# The library does not export its URLs.
add_executable(lanewise_client_test
  client_test.cpp same_call_test.cpp same_elements_test.cpp url_test.cpp
  ${PROJECT_SOURCE_DIR}/server/http/url.cpp)
add_dependencies(lanewise_client_test lanewise_cli)
target_include_directories(lanewise_client_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_client_test PRIVATE Lanewise::client CURL::libcurl GTest::gtest_main)
target_compile_definitions(lanewise_client_test PRIVATE
  LANEWISE_PROGRAM="$<TARGET_FILE:lanewise_cli>")
gtest_discover_tests(lanewise_client_test TEST_PREFIX server.)

add_script_tests(server)
