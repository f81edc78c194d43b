add_executable(lanewise_client_test client_test.cpp)
add_dependencies(lanewise_client_test lanewise_cli)
target_include_directories(lanewise_client_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_client_test PRIVATE Lanewise::client GTest::gtest_main)
target_compile_definitions(lanewise_client_test PRIVATE
  LANEWISE_PROGRAM="$<TARGET_FILE:lanewise_cli>")
gtest_discover_tests(lanewise_client_test TEST_PREFIX server.)

# Each file is one test. One that lacks a program that it needs exits with 77.
file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME server.${name} COMMAND python3 ${script})
  set_tests_properties(server.${name} PROPERTIES
    ENVIRONMENT LANEWISE_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
