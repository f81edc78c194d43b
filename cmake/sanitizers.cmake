# What the presets asan and tsan set. docs/testing.md has their commands.
set(LANEWISE_SANITIZERS "" CACHE STRING "The argument of -fsanitize, if any")
set(LANEWISE_WORKERS "" CACHE PATH "A build without sanitizers, whose sandbox workers to use")

if(LANEWISE_SANITIZERS)
  # Compiled kernels lack the prefix that the check of function types reads.
  add_compile_options(-fsanitize=${LANEWISE_SANITIZERS} -fno-sanitize=function
    -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LANEWISE_SANITIZERS})
endif()

# Lets libFuzzer follow the code of the calling folder.
function(trace_coverage)
  if(LANEWISE_SANITIZERS MATCHES address)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
endfunction()

# For a test in which another project's program loads one of our libraries. Its leaks are not ours.
function(preload_sanitizer test)
  if(LANEWISE_SANITIZERS MATCHES address)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-x86_64.so
      OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_tests_properties(${test} PROPERTIES ENVIRONMENT_MODIFICATION
      "LD_PRELOAD=set:${runtime};ASAN_OPTIONS=path_list_append:detect_leaks=0")
  endif()
endfunction()
