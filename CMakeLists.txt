cmake_minimum_required(VERSION 3.25)
project(Lanewise VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)
# Caches of compiled kernels know a build by its id.
add_link_options(LINKER:--build-id)

option(LANEWISE_PROGRAMS "Build and install the program, the HTTP client and the plugin"
  ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_EXTENSION "Build the Python package's extension" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings ccache skips every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

include(cmake/llvm.cmake)
include(cmake/sanitizers.cmake)

add_subdirectory(support)
add_subdirectory(vectorize)
add_subdirectory(jit)
add_subdirectory(runtime)

if(LANEWISE_PROGRAMS OR LANEWISE_TESTS)
  add_subdirectory(plugin)
  add_subdirectory(server)
  add_subdirectory(cli)
endif()

if(LANEWISE_EXTENSION)
  add_subdirectory(python)
endif()

if(LANEWISE_PROGRAMS AND NOT LANEWISE_SANITIZERS)
  include(cmake/install.cmake)
endif()

if(LANEWISE_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
