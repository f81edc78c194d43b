find_package(fmt REQUIRED)

# Reads kernel files and calls their kernels, for the benchmarks and the differential test.
add_library(lanewise_rig STATIC
  rig/caller.cpp rig/expression.cpp rig/frame.cpp rig/inputs.cpp rig/kernel_file.cpp)
target_include_directories(lanewise_rig PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(lanewise_rig INTERFACE LANEWISE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(lanewise_rig PUBLIC Lanewise::lanewise fmt::fmt)

find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)

add_library(lanewise_peers STATIC peers.cpp)
target_link_libraries(lanewise_peers PUBLIC lanewise_rig lanewise_llvm)

add_executable(lanewise_bench chart.cpp main.cpp race.cpp results.cpp table.cpp)
target_link_libraries(lanewise_bench PRIVATE lanewise_peers benchmark::benchmark CLI11::CLI11)

add_executable(lanewise_timer cliffs/timer.cpp)
target_link_libraries(lanewise_timer PRIVATE lanewise_rig)

add_executable(lanewise_embedding embedding.cpp)
target_link_libraries(lanewise_embedding PRIVATE lanewise_peers)

add_executable(lanewise_gains gains.cpp)
target_link_libraries(lanewise_gains PRIVATE lanewise_rig lanewise_forms)

add_executable(lanewise_costs costs.cpp)
target_link_libraries(lanewise_costs PRIVATE fmt::fmt lanewise_llvm)
target_compile_definitions(lanewise_costs PRIVATE LLVM_MCA="${LLVM_TOOLS_BINARY_DIR}/llvm-mca")

# The errors of the portable math functions, for a benchmark and a test.
find_library(MPFR mpfr REQUIRED)
add_library(lanewise_accuracy STATIC math/accuracy.cpp)
target_link_libraries(lanewise_accuracy PUBLIC lanewise_rig PRIVATE ${MPFR})

add_executable(lanewise_math math/main.cpp)
target_link_libraries(lanewise_math PRIVATE lanewise_accuracy CLI11::CLI11 ${CMAKE_DL_LIBS})

# Random IR, for a benchmark and the property test.
add_library(lanewise_graphs STATIC
  graphs/scalar_graph.cpp graphs/vector_graph.cpp graphs/writer.cpp)
target_include_directories(lanewise_graphs PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_graphs PUBLIC fmt::fmt)

add_executable(lanewise_straight_line straight_line.cpp)
target_link_libraries(lanewise_straight_line PRIVATE lanewise_graphs Lanewise::lanewise)

add_executable(lanewise_fork_cost serve/fork_cost.c)
