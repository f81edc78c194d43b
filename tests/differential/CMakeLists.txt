find_package(Boost 1.81 REQUIRED CONFIG)

add_executable(lanewise_differential comparison.cpp configuration.cpp emulation.cpp
  expectations.cpp guest.cpp isolation.cpp main.cpp trial.cpp workshop.cpp)
target_compile_definitions(lanewise_differential PRIVATE BOOST_PROCESS_USE_STD_FS
  LANEWISE_TOOLS="${LLVM_TOOLS_BINARY_DIR}" LANEWISE_GUESTS="${CMAKE_CURRENT_BINARY_DIR}"
  LANEWISE_BUILD="${PROJECT_BINARY_DIR}")
target_link_libraries(lanewise_differential PRIVATE lanewise_rig GTest::gtest Boost::headers)

# Tests build the guests, so that a build needs no cross libraries. The one for qemu holds those that
# kernels may call.
set(compile_guest
  ${LLVM_TOOLS_BINARY_DIR}/clang -O2 -Wall -Wextra -Werror ${CMAKE_CURRENT_SOURCE_DIR}/guest_main.c)
add_test(NAME aarch64.guest COMMAND ${compile_guest} --target=aarch64-linux-gnu -fuse-ld=lld
  -o qemu_guest -Wl,--no-as-needed -lm -lgcc_s)
add_test(NAME bochs.guest COMMAND ${compile_guest} -c -o bochs_guest.o)
set_tests_properties(aarch64.guest PROPERTIES FIXTURES_SETUP qemu_guest)
set_tests_properties(bochs.guest PROPERTIES FIXTURES_SETUP bochs_guest)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/bench/kernels/*.c ${PROJECT_SOURCE_DIR}/tests/kernels/*.c)
foreach(kernel IN LISTS kernels)
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)\\.c$" "\\1.\\2" name ${kernel})
  add_test(NAME differential.${name} COMMAND lanewise_differential ${kernel})
  add_test(NAME aarch64.${name} COMMAND lanewise_differential ${kernel} target=aarch64)
  set_tests_properties(aarch64.${name} PROPERTIES FIXTURES_REQUIRED qemu_guest)
  # Clang cannot load a plugin that was built with sanitizers.
  if(name MATCHES "^(reports|traps)\\." AND NOT LANEWISE_SANITIZERS)
    add_test(NAME bochs.${name} COMMAND lanewise_differential ${kernel} emulator=bochs)
    set_tests_properties(bochs.${name} PROPERTIES FIXTURES_REQUIRED bochs_guest TIMEOUT 300)
    add_test(NAME routes.${name} COMMAND lanewise_differential ${kernel} route=all)
  endif()
endforeach()
