add_executable(lanewise_property_test evaluator.cpp lanes.cpp property_test.cpp subject.cpp)
target_link_libraries(lanewise_property_test
  PRIVATE lanewise_vectorize lanewise_graphs GTest::gmock GTest::gtest_main)
target_compile_definitions(lanewise_property_test
  PRIVATE LANEWISE_TRAPS="${CMAKE_CURRENT_SOURCE_DIR}/traps")
gtest_discover_tests(lanewise_property_test TEST_PREFIX property.)
