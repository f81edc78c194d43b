# The package's extension, and the component that puts it and all that it needs into a wheel.
set(LANEWISE_PYTHON /usr/bin/python3 CACHE FILEPATH "The interpreter to build the extension for")

# FindPython would remember an earlier interpreter. One that has its own pybind11 may need that.
execute_process(COMMAND ${LANEWISE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/find_headers.py
  OUTPUT_VARIABLE facts OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_VARIABLE cause)
if(failed)
  message(STATUS "Lanewise: no Python extension for ${LANEWISE_PYTHON}: ${cause}")
  return()
endif()
list(POP_FRONT facts suffix)

find_package(fmt REQUIRED)
add_library(lanewise_python MODULE native/caller.cpp native/native.cpp native/ufunc.cpp)
target_include_directories(lanewise_python SYSTEM PRIVATE ${facts})
target_link_libraries(lanewise_python PRIVATE Lanewise::lanewise lanewise_forms)
set_target_properties(lanewise_python PROPERTIES
  OUTPUT_NAME _native PREFIX "" SUFFIX ${suffix} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# What every manylinux system has stays outside.
set(system_libraries "^(ld-linux|lib(c|m|mvec|dl|rt|pthread|z|gcc_s|stdc\\+\\+)\\.so)")
set(parts lanewise_python lanewise)
if(TARGET lanewise-compiler)
  list(APPEND parts lanewise-compiler lanewise-runner)
endif()
set_target_properties(${parts} PROPERTIES INSTALL_RPATH $ORIGIN)
set(in_wheel DESTINATION lanewise COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS ${parts} RUNTIME_DEPENDENCY_SET wheel
  RUNTIME ${in_wheel} LIBRARY ${in_wheel} NAMELINK_SKIP)
install(RUNTIME_DEPENDENCY_SET wheel PRE_EXCLUDE_REGEXES ${system_libraries} LIBRARY ${in_wheel})
# Threads load it by name.
find_file(LANEWISE_OPENMP libomp.so.5 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64)
if(LANEWISE_OPENMP)
  file(REAL_PATH ${LANEWISE_OPENMP} openmp)
  install(FILES ${openmp} RENAME libomp.so.5 ${in_wheel})
endif()
foreach(package llvm-22-dev pybind11-dev libspdlog-dev libfmt-dev libffi-dev libzstd-dev
    libseccomp-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.copyright ${in_wheel} OPTIONAL)
endforeach()
