# libFuzzer comes with Clang. Given files, it only runs them, and needs no instrumentation.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

find_package(spdlog REQUIRED)
add_executable(lanewise_parsers
  cache_entries.cpp main.cpp repl_lines.cpp tensors.cpp values.cpp worker_messages.cpp)
target_link_libraries(lanewise_parsers PRIVATE lanewise_commands spdlog::spdlog GTest::gtest)
target_link_options(lanewise_parsers PRIVATE -fsanitize=fuzzer)
add_dependencies(lanewise_parsers lanewise_workers)
set_target_properties(lanewise_parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB parsers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/corpus CONFIGURE_DEPENDS corpus/*)
foreach(parser IN LISTS parsers)
  file(GLOB inputs CONFIGURE_DEPENDS corpus/${parser}/*)
  add_test(NAME parsers.${parser} COMMAND lanewise_parsers --parser=${parser} -timeout=60 ${inputs})
endforeach()
