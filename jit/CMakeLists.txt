# Compiler-rt has conversion helpers that Debian 12's libgcc lacks. The latter comes first, so that
# complex quotients round as they do in an emitted object.
set(clang_resource_dir ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
find_library(LANEWISE_BUILTINS NAMES clang_rt.builtins-x86_64 clang_rt.builtins REQUIRED
  PATHS ${clang_resource_dir}/lib PATH_SUFFIXES linux ${LLVM_HOST_TRIPLE} NO_DEFAULT_PATH)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lanewise_jit STATIC ${sources})
# The public headers hold the plain data that a compile yields: signatures and reports.
target_include_directories(lanewise_jit PUBLIC
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(lanewise_jit
  PUBLIC lanewise_vectorize lanewise_support
  PRIVATE lanewise_clang gcc ${LANEWISE_BUILTINS} ${CMAKE_DL_LIBS})
target_precompile_headers(lanewise_jit PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
  <llvm/Support/VirtualFileSystem.h> <llvm/Target/TargetMachine.h>)

include(frontend/builtin_headers.cmake)
target_include_directories(lanewise_jit PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
