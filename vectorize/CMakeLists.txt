file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lanewise_vectorize STATIC ${sources})
target_include_directories(lanewise_vectorize PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_vectorize PUBLIC lanewise_llvm)
# A recipe's details are given by name, and most are left out.
target_compile_options(lanewise_vectorize PUBLIC -Wno-missing-field-initializers)
target_precompile_headers(
  lanewise_vectorize PRIVATE <llvm/Analysis/AliasAnalysis.h> <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ScalarEvolutionExpressions.h> <llvm/Analysis/ValueTracking.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicsX86.h> <llvm/IR/Module.h> <llvm/IR/PatternMatch.h>)
