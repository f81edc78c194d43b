find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(edit REQUIRED IMPORTED_TARGET libedit)
trace_coverage()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(lanewise_commands STATIC ${sources})
target_link_libraries(lanewise_commands PUBLIC lanewise_server CLI11::CLI11 PkgConfig::edit)
target_precompile_headers(lanewise_commands PRIVATE
  <fmt/format.h> <lanewise/lanewise.hpp> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>)

add_executable(lanewise_cli main.cpp)
target_link_libraries(lanewise_cli PRIVATE lanewise_commands)
hold_llvm_statically(lanewise_cli)
add_dependencies(lanewise_cli lanewise_workers)
set_target_properties(lanewise_cli PROPERTIES
  OUTPUT_NAME lanewise RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
