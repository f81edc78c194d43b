find_package(Boost 1.81 REQUIRED CONFIG)

set(guest ${CMAKE_CURRENT_BINARY_DIR}/qemu_guest)
add_executable(lanewise_differential comparison.cpp configuration.cpp emulation.cpp
  expectations.cpp isolation.cpp main.cpp qemu.cpp trial.cpp)
target_compile_definitions(lanewise_differential PRIVATE BOOST_PROCESS_USE_STD_FS
  LANEWISE_LINKER="${LLVM_TOOLS_BINARY_DIR}/ld.lld" LANEWISE_QEMU_GUEST="${guest}")
target_link_libraries(lanewise_differential PRIVATE lanewise_rig GTest::gtest Boost::headers)

# A test builds the guest, so that a build needs no cross libraries. It holds those that kernels
# may call.
add_test(NAME aarch64.guest
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=aarch64-linux-gnu -fuse-ld=lld -O2 -Wall -Wextra
    -Werror ${CMAKE_CURRENT_SOURCE_DIR}/qemu_guest.c -o ${guest} -Wl,--no-as-needed -lm -lgcc_s)
set_tests_properties(aarch64.guest PROPERTIES FIXTURES_SETUP qemu_guest)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/bench/kernels/*.c ${PROJECT_SOURCE_DIR}/tests/kernels/*.c)
foreach(kernel IN LISTS kernels)
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)\\.c$" "\\1.\\2" name ${kernel})
  add_test(NAME differential.${name} COMMAND lanewise_differential ${kernel})
  add_test(NAME aarch64.${name} COMMAND lanewise_differential ${kernel} target=aarch64)
  set_tests_properties(aarch64.${name} PROPERTIES FIXTURES_REQUIRED qemu_guest)
endforeach()
