add_executable(lanewise_rig_test expression_test.cpp frame_test.cpp)
target_link_libraries(lanewise_rig_test PRIVATE lanewise_rig GTest::gtest_main)
gtest_discover_tests(lanewise_rig_test TEST_PREFIX rig.)

# It fails if a C++ spelling in bench/cpp disagrees with its C form, and not for any time.
add_test(NAME rig.cpp_spellings COMMAND lanewise_gains cpp ${PROJECT_SOURCE_DIR}/bench/kernels)
