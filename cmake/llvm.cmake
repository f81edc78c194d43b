# LLVM and Clang, as the targets lanewise_llvm and lanewise_clang. A program that uses them links
# the shared libraries, which is quick, unless it is given to hold_llvm_statically.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG PATHS ${LLVM_LIBRARY_DIR}/cmake/clang NO_DEFAULT_PATH)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(LANEWISE_ZSTD zstd REQUIRED)

# The archives go by their paths, since Clang's CMake targets bring the shared LLVM with them.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM[A-Za-z]*.a)
list(FILTER archives EXCLUDE REGEX "Tidy|Fuzz|Exegesis|TableGen")
list(JOIN archives "," archives)
add_library(lanewise_llvm_archives INTERFACE)
target_link_libraries(lanewise_llvm_archives INTERFACE
  "$<LINK_GROUP:RESCAN,${archives}>" ZLIB::ZLIB ${LANEWISE_ZSTD} Threads::Threads ${CMAKE_DL_LIBS})

set(is_static "$<BOOL:$<TARGET_PROPERTY:LANEWISE_HOLDS_LLVM>>")
# A plugin uses the LLVM of the program that loads it.
set(is_borrowed "$<BOOL:$<TARGET_PROPERTY:LANEWISE_BORROWS_LLVM>>")
add_library(lanewise_llvm INTERFACE)
target_include_directories(lanewise_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(lanewise_llvm INTERFACE $<${is_static}:lanewise_llvm_archives>
  $<$<NOT:$<OR:${is_static},${is_borrowed}>>:LLVM>)
add_library(lanewise_clang INTERFACE)
target_link_libraries(lanewise_clang INTERFACE $<$<NOT:${is_static}>:clang-cpp> lanewise_llvm)

function(hold_llvm_statically target)
  set_target_properties(${target} PROPERTIES LANEWISE_HOLDS_LLVM ON)
  # Packed relocations take a process less time at its start.
  target_link_options(${target} PRIVATE LINKER:--gc-sections LINKER:-z,pack-relative-relocs)
  # See support/exit_handlers.cpp. In a program, a sanitizer needs its own handler.
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY OR NOT LANEWISE_SANITIZERS)
    target_link_options(${target} PRIVATE LINKER:--wrap=__cxa_atexit)
  endif()
endfunction()
