# The API, through the shared library.
add_executable(lanewise_api_test
  c_api_test.cpp cache_test.cpp call_test.cpp constants_test.cpp cpp_source_test.cpp effort_test.cpp
  fork_test.cpp headers_test.cpp hosting_test.cpp lifetime_test.cpp options_test.cpp
  project_files_test.cpp signature_test.cpp thread_locals_test.cpp threads_test.cpp)
target_include_directories(lanewise_api_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_api_test PRIVATE Lanewise::lanewise GTest::gmock GTest::gtest_main)
target_compile_definitions(lanewise_api_test PRIVATE
  LANEWISE_ROOT="${PROJECT_SOURCE_DIR}" LANEWISE_LIBRARY="$<TARGET_FILE:lanewise>" NM="${CMAKE_NM}")
target_precompile_headers(lanewise_api_test PRIVATE <gmock/gmock.h> <lanewise/lanewise.hpp>)
gtest_discover_tests(lanewise_api_test TEST_PREFIX runtime.)

# What only Lanewise's own programs use.
add_executable(lanewise_internals_test
  comparison_test.cpp embedding_test.cpp number_test.cpp pass_table_test.cpp value_syntax_test.cpp)
target_link_libraries(lanewise_internals_test
  PRIVATE lanewise_files GTest::gmock GTest::gtest_main)
target_compile_definitions(lanewise_internals_test PRIVATE LANEWISE_ROOT="${PROJECT_SOURCE_DIR}")
gtest_discover_tests(lanewise_internals_test TEST_PREFIX runtime.)

add_executable(lanewise_memory_cycles memory_cycles.cpp)
target_link_libraries(lanewise_memory_cycles PRIVATE Lanewise::lanewise)
add_test(NAME runtime.MemoryStaysFlat COMMAND lanewise_memory_cycles 300 600 1.0)

function(expect_example host output)
  add_test(NAME examples.${host} COMMAND ${host})
  set_tests_properties(examples.${host} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()
expect_example(cpp_host
  "typed: 6 9 12\nby name: 10 20 30\nbad_arguments: 'x' has 3 [^\n]*\nline 4: [0-9]+ lanes")
expect_example(c_host "float sum[^\n]*\nnative: 10\nby name: 6")
expect_example(query_engine "274820560 compiled\n274820560 from the cache")
expect_example(band_math "0.5, in (4|8|16|32) lanes")
expect_example(ir_builder "500500, in (4|8|16) lanes")
