find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(edit REQUIRED IMPORTED_TARGET libedit)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(lanewise_cli ${sources})
target_link_libraries(lanewise_cli PRIVATE lanewise_server CLI11::CLI11 PkgConfig::edit)
hold_llvm_statically(lanewise_cli)
add_dependencies(lanewise_cli lanewise-compiler lanewise-runner)
set_target_properties(lanewise_cli PROPERTIES
  OUTPUT_NAME lanewise RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
