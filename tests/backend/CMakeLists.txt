# The hunt links these with each batch of kernels, by GCC and so with no sanitizer.
if(LANEWISE_SANITIZERS)
  return()
endif()
add_library(driver STATIC driver.c)
add_library(driver_jit STATIC jit.c)
target_link_libraries(driver_jit PRIVATE lanewise)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME backend.random_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/hunt.py --build ${PROJECT_BINARY_DIR})
add_test(NAME backend.finds_a_known_fault
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/hunt.py --build ${PROJECT_BINARY_DIR}
    --count 600 --route jit --cpu x86-64-v3 --skip-workaround masked-loads)
set_tests_properties(backend.finds_a_known_fault PROPERTIES
  PASS_REGULAR_EXPRESSION "\n[1-9][0-9]* of 600 kernels are wrong")
add_script_tests(backend)
