find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME fuzz.random_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py
    --build ${PROJECT_BINARY_DIR} --count 500)
add_test(NAME fuzz.portable_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/portable.py
    --build ${PROJECT_BINARY_DIR} --count 100)
add_test(NAME fuzz.fixed_point_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py
    --build ${PROJECT_BINARY_DIR} --first 1000000 --count 200)
add_test(NAME fuzz.number_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py
    --build ${PROJECT_BINARY_DIR} --first 4000000 --count 200)
add_test(NAME fuzz.record_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py
    --build ${PROJECT_BINARY_DIR} --first 2000000 --count 200)
add_test(NAME fuzz.tile_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py
    --build ${PROJECT_BINARY_DIR} --first 3000000 --count 100)
add_test(NAME fuzz.recurrence_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py
    --build ${PROJECT_BINARY_DIR} --first 5000000 --count 200)
add_test(NAME fuzz.large_kernels
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/large.py
    --build ${PROJECT_BINARY_DIR} --count 50)
