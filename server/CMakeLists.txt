find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CURL 7.84 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
trace_coverage()

# The client, with the parts of the protocol that the server shares. Its objects go into the shared
# library and into the archive below. Of LLVM it uses only a header.
set(client_sources client/client.cpp client/transport.cpp http/tensor.cpp http/url.cpp)
add_library(lanewise_client_api OBJECT ${client_sources})
set_target_properties(lanewise_client_api PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(lanewise_client_api PUBLIC include)
target_include_directories(lanewise_client_api SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(lanewise_client_api PRIVATE LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING)
target_link_libraries(lanewise_client_api PUBLIC lanewise_forms CURL::libcurl)

# A library of its own, so that other hosts need no libcurl.
add_library(lanewise_client SHARED)
add_library(Lanewise::client ALIAS lanewise_client)
target_link_libraries(lanewise_client PUBLIC lanewise PRIVATE lanewise_client_api)
target_include_directories(lanewise_client
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_options(lanewise_client PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/runtime/exports.map,--undefined-version
  LINKER:--exclude-libs,ALL)
# A sanitizer's runtime is in the program.
if(NOT LANEWISE_SANITIZERS)
  target_link_options(lanewise_client PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(lanewise_client PROPERTIES
  OUTPUT_NAME lanewise-client LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

include(assets.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${client_sources})
add_library(lanewise_server STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/asset_table.cpp)
target_link_libraries(lanewise_server
  PUBLIC lanewise_client_api lanewise_files
  PRIVATE Boost::headers spdlog::spdlog PkgConfig::hiredis Threads::Threads)
