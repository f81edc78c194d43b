find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lanewise_jit_test ${sources})
target_include_directories(lanewise_jit_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_jit_test PRIVATE
  Lanewise::lanewise lanewise_accuracy fmt::fmt GTest::gmock GTest::gtest_main)
target_compile_definitions(lanewise_jit_test PRIVATE LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
target_compile_options(lanewise_jit_test PRIVATE -Wno-missing-field-initializers)
target_precompile_headers(lanewise_jit_test PRIVATE
  <fmt/format.h> <gmock/gmock.h> <lanewise/lanewise.hpp>)
gtest_discover_tests(lanewise_jit_test TEST_PREFIX jit.)
