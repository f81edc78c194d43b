find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lanewise_cli ${sources})
target_link_libraries(lanewise_cli PRIVATE lanewise_runtime CLI11::CLI11)
set_target_properties(lanewise_cli PROPERTIES
  OUTPUT_NAME lanewise RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
