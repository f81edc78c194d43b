# cmake --install, and the Debian package. The layout is fixed, so that the whole tree can move.
include(CMakePackageConfigHelpers)

set_target_properties(lanewise_client PROPERTIES EXPORT_NAME client INSTALL_RPATH $ORIGIN)
install(TARGETS lanewise lanewise_client EXPORT Lanewise
  LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS lanewise_cli DESTINATION bin)
install(TARGETS lanewise-compiler lanewise-runner DESTINATION libexec/lanewise)
install(TARGETS LanewisePlugin DESTINATION lib/lanewise)
install(DIRECTORY runtime/include/ server/include/ DESTINATION include)
install(DIRECTORY docs deploy examples DESTINATION share/doc/lanewise)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/lanewise)
# The notices of the code that is built in.
install(FILES /usr/share/doc/libjs-codemirror/copyright DESTINATION share/doc/lanewise
  RENAME codemirror.copyright OPTIONAL)
install(FILES /usr/share/doc/llvm-22-dev/copyright DESTINATION share/doc/lanewise
  RENAME llvm.copyright OPTIONAL)

install(EXPORT Lanewise NAMESPACE Lanewise:: FILE LanewiseConfig.cmake DESTINATION lib/cmake/Lanewise)
write_basic_package_version_file(LanewiseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/LanewiseConfigVersion.cmake DESTINATION lib/cmake/Lanewise)
configure_file(cmake/lanewise.pc.in lanewise.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lanewise.pc DESTINATION lib/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lanewise)
set(CPACK_PACKAGE_CONTACT "The Lanewise project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "JIT that compiles plain C loops and LLVM IR to vector code")
set(CPACK_PACKAGE_DESCRIPTION "The library with its headers, the program, and a plugin for Clang 22.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Kernels include the C library's headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libomp5 | libomp5-19 | libomp5-14, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-22)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
