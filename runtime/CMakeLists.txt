find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)

# The public API. Its objects go into the shared library and into the archive below.
file(GLOB api_sources CONFIGURE_DEPENDS *.cpp)
add_library(lanewise_api OBJECT ${api_sources})
set_target_properties(lanewise_api PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(lanewise_api
  PUBLIC lanewise_jit fmt::fmt
  PRIVATE spdlog::spdlog nlohmann_json::nlohmann_json PkgConfig::ffi)
set_source_files_properties(engine.cpp PROPERTIES
  COMPILE_DEFINITIONS LANEWISE_VERSION="${PROJECT_VERSION}")

add_library(lanewise SHARED)
add_library(Lanewise::lanewise ALIAS lanewise)
target_link_libraries(lanewise PRIVATE lanewise_api)
target_include_directories(lanewise PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(lanewise INTERFACE cxx_std_20)
target_link_options(lanewise PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--exclude-libs,ALL)
set_target_properties(lanewise PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The API together with what Lanewise's own programs share and hosts do not see: the syntax of
# values, .npy files, checking and timing.
file(GLOB workbench_sources CONFIGURE_DEPENDS workbench/*.cpp)
add_library(lanewise_runtime STATIC ${workbench_sources})
target_link_libraries(lanewise_runtime PUBLIC lanewise_api)
