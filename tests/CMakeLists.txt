find_package(GTest REQUIRED)
include(GoogleTest)

# Each *_test.py of the calling folder is one test. One that lacks a program exits with 77.
function(add_script_tests prefix)
  file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${prefix}.${name} COMMAND python3 -B ${script})
    set_tests_properties(${prefix}.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
      "LANEWISE_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/server")
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
