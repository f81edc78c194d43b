add_executable(lanewise_differential
  comparison.cpp configuration.cpp emulation.cpp expectations.cpp isolation.cpp main.cpp trial.cpp)
target_link_libraries(lanewise_differential PRIVATE lanewise_rig GTest::gtest)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/bench/kernels/*.c ${PROJECT_SOURCE_DIR}/tests/kernels/*.c)
foreach(kernel IN LISTS kernels)
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)\\.c$" "\\1.\\2" name ${kernel})
  add_test(NAME differential.${name} COMMAND lanewise_differential ${kernel})
endforeach()
