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
