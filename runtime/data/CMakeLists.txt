# Values as text and in files. Only the program needs them, and so their libraries.
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
find_library(LANEWISE_CSV csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(lanewise_files STATIC ${sources})
target_link_libraries(lanewise_files PUBLIC lanewise_runtime PRIVATE PkgConfig::sndfile ${LANEWISE_CSV})
target_precompile_headers(lanewise_files PRIVATE ${common_headers})
