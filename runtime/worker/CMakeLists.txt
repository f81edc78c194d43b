# A worker's confinement forbids the system calls, signal handlers and address space that a
# sanitizer needs.
if(LANEWISE_WORKERS)
  add_custom_target(lanewise_workers COMMAND ${CMAKE_COMMAND} -E copy_if_different
    ${LANEWISE_WORKERS}/lanewise-compiler ${LANEWISE_WORKERS}/lanewise-runner ${PROJECT_BINARY_DIR})
  return()
endif()

pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

add_library(lanewise_worker OBJECT confinement.cpp last_words.cpp parent.cpp team.cpp)
target_link_libraries(lanewise_worker PUBLIC lanewise_channel PkgConfig::seccomp)

add_executable(lanewise-compiler compiler.cpp host_files.cpp)
target_link_libraries(lanewise-compiler PRIVATE lanewise_worker lanewise_runtime)
hold_llvm_statically(lanewise-compiler)

# Every mapping and page of the runner adds to the cost of a call, so it has no LLVM and few
# libraries. Its symbols are bound at the start, and not again in each worker. It shares
# libstdc++ with its kernels, so that it can catch their exceptions.
add_executable(lanewise-runner
  runner.cpp loaded_object.cpp ${PROJECT_SOURCE_DIR}/jit/link/library_symbols.cpp)
target_link_libraries(lanewise-runner PRIVATE lanewise_worker gcc ${LANEWISE_BUILTINS})
target_link_options(lanewise-runner PRIVATE LINKER:-z,now)

set_target_properties(lanewise-compiler lanewise-runner PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_target(lanewise_workers)
add_dependencies(lanewise_workers lanewise-compiler lanewise-runner)
