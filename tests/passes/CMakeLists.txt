# Each .ll file runs through one pass of the plugin, the one that its folder is named after. Each .c
# file runs through Clang with the plugin. FileCheck then reads the output, remarks included.
foreach(tool opt clang FileCheck)
  find_program(LANEWISE_${tool} ${tool} REQUIRED PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
endforeach()

file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.ll */*.c)
foreach(case IN LISTS cases)
  cmake_path(GET case PARENT_PATH pass)
  cmake_path(GET case STEM name)
  if(pass STREQUAL clang)
    set(command ${LANEWISE_clang} -O3 -march=x86-64-v3 -fpass-plugin=$<TARGET_FILE:LanewisePlugin>
      -Rpass=vectorize|lanewise -Rpass-missed=lanewise -fno-caret-diagnostics -S -o -)
  else()
    set(command ${LANEWISE_opt} -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3
      -load-pass-plugin=$<TARGET_FILE:LanewisePlugin> -passes=lanewise-${pass}
      -pass-remarks=lanewise -pass-remarks-missed=lanewise -S)
  endif()
  add_test(NAME passes.${pass}.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND bash -o pipefail -c [["${@:2}" "$1" 2>&1 | "$0" "$1"]]
      ${LANEWISE_FileCheck} ${case} ${command})
  preload_sanitizer(passes.${pass}.${name})
endforeach()
