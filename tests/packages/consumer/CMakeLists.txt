# A user's project. With LANEWISE_URL it fetches Lanewise, and otherwise finds the installed one.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES C CXX)

if(LANEWISE_URL)
  include(FetchContent)
  FetchContent_Declare(Lanewise GIT_REPOSITORY ${LANEWISE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Lanewise)
else()
  find_package(Lanewise 0.1 REQUIRED)
endif()

foreach(source c_host.c cpp_host.cpp)
  cmake_path(GET source STEM host)
  add_executable(${host} ${HOSTS}/${source})
  target_link_libraries(${host} PRIVATE Lanewise::lanewise)
endforeach()
