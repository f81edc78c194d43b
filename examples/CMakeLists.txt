# The .c files in this folder are kernels, for the lanewise program. hosts/ embeds the library.
add_executable(cpp_host hosts/cpp_host.cpp)
add_executable(c_host hosts/c_host.c)
target_link_libraries(cpp_host PRIVATE Lanewise::lanewise)
target_link_libraries(c_host PRIVATE Lanewise::lanewise)
