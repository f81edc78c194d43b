#include "vectorize/loop/analyses.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace lanewise::vectorize {

Analyses Analyses::of(const PassContext &pass) {
  return {pass.function.getDataLayout(),
          pass.get<LoopAnalysis>(),
          pass.get<DominatorTreeAnalysis>(),
          pass.get<ScalarEvolutionAnalysis>(),
          pass.get<AAManager>(),
          pass.setup.target,
          pass.setup.options,
          pass};
}

} // namespace lanewise::vectorize
