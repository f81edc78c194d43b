find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)
trace_coverage()

# Two parts of the API's code that also serve where LLVM is not linked: the forms of values and
# reports in the HTTP client, and the sandbox's messages and calls in its runner.
set(forms_sources engine/json_forms.cpp values/overlap.cpp)
set(channel_sources engine/native_call.cpp sandbox/channel.cpp)
add_library(lanewise_forms STATIC ${forms_sources})
target_link_libraries(lanewise_forms PUBLIC lanewise_plain)
add_library(lanewise_channel STATIC ${channel_sources})
foreach(part lanewise_forms lanewise_channel)
  target_include_directories(${part} PUBLIC ${PROJECT_SOURCE_DIR} include)
  set_target_properties(${part} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()

# The public API. Its objects go into the shared library and into the archive below.
file(GLOB api_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  cache/*.cpp engine/*.cpp sandbox/*.cpp trial/*.cpp values/*.cpp)
list(REMOVE_ITEM api_sources ${forms_sources} ${channel_sources})
add_library(lanewise_api OBJECT ${api_sources})
set_target_properties(lanewise_api PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(lanewise_api
  PUBLIC lanewise_jit lanewise_forms lanewise_channel
  PRIVATE spdlog::spdlog PkgConfig::ffi)
target_compile_definitions(lanewise_api PRIVATE LANEWISE_VERSION="${PROJECT_VERSION}")
set(common_headers <fmt/format.h> <lanewise/lanewise.hpp> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <llvm/Support/VirtualFileSystem.h> <map> <mutex>)
target_precompile_headers(lanewise_api PRIVATE ${common_headers})

add_library(lanewise SHARED)
add_library(Lanewise::lanewise ALIAS lanewise)
target_link_libraries(lanewise PRIVATE lanewise_api lanewise_data)
hold_llvm_statically(lanewise)
target_include_directories(lanewise PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(lanewise INTERFACE cxx_std_20)
target_link_options(lanewise PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--exclude-libs,ALL
  LINKER:-z,nodelete) # LLVM leaves destructors with threads, so the code must outlast dlclose.
set_target_properties(lanewise PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} # The sandbox finds its workers beside it.
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The same with nothing hidden, for Lanewise's own programs.
add_library(lanewise_runtime STATIC)
target_link_libraries(lanewise_runtime PUBLIC lanewise_api lanewise_data)

if(LANEWISE_PROGRAMS OR LANEWISE_TESTS)
  add_subdirectory(data)
endif()

add_subdirectory(worker)
add_dependencies(lanewise lanewise_workers)
