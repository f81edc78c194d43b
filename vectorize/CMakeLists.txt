file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lanewise_vectorize STATIC ${sources})
target_include_directories(lanewise_vectorize PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_vectorize PUBLIC lanewise_llvm)
