add_executable(lanewise_rig_test expression_test.cpp frame_test.cpp)
target_link_libraries(lanewise_rig_test PRIVATE lanewise_rig GTest::gtest_main)
gtest_discover_tests(lanewise_rig_test TEST_PREFIX rig.)
