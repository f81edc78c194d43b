# The .c files in this folder are kernels, for the lanewise program. hosts/ embeds the library.
foreach(source c_host.c cpp_host.cpp band_math.cpp ir_builder.cpp query_engine.cpp)
  cmake_path(GET source STEM host)
  add_executable(${host} hosts/${source})
  target_link_libraries(${host} PRIVATE Lanewise::lanewise)
endforeach()
target_link_libraries(ir_builder PRIVATE lanewise_llvm)
