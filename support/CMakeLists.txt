find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
trace_coverage()

# The code of the public headers' errors and values. They are objects, since the shared library
# exports nothing from an archive.
add_library(lanewise_data OBJECT error.cpp value.cpp)
target_link_libraries(lanewise_data PRIVATE lanewise_llvm fmt::fmt)

# What also serves where LLVM is not linked.
add_library(lanewise_plain STATIC element.cpp json.cpp json_elements.cpp json_field.cpp
  json_reader.cpp number.cpp)
target_link_libraries(lanewise_plain PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(lanewise_data lanewise_plain PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(lanewise_support STATIC
  exit_handlers.cpp failure.cpp files.cpp fork_delay.cpp number_syntax.cpp suggestion.cpp)
target_link_libraries(lanewise_support PUBLIC lanewise_llvm PRIVATE lanewise_plain)

foreach(part lanewise_data lanewise_plain lanewise_support)
  target_include_directories(${part} PUBLIC
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
endforeach()
