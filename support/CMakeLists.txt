add_library(lanewise_support STATIC failure.cpp fork_delay.cpp)
# The public headers hold plain data, such as error codes.
target_include_directories(lanewise_support PUBLIC
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(lanewise_support PUBLIC lanewise_llvm)
