add_library(LanewisePlugin MODULE plugin.cpp remarks.cpp)
target_link_libraries(LanewisePlugin PRIVATE lanewise_vectorize)
set_target_properties(LanewisePlugin PROPERTIES LANEWISE_BORROWS_LLVM ON)
target_compile_definitions(LanewisePlugin PRIVATE LANEWISE_VERSION="${PROJECT_VERSION}")
target_link_options(LanewisePlugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(LanewisePlugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
