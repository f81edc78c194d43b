add_executable(lanewise_plan_test cross_lanes_test.cpp plan_test.cpp)
target_link_libraries(lanewise_plan_test PRIVATE lanewise_vectorize GTest::gmock GTest::gtest_main)
gtest_discover_tests(lanewise_plan_test TEST_PREFIX plan.)
