#include "vectorize/loop/analyses.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace lanewise::vectorize {

Analyses Analyses::of(Function &function, FunctionAnalysisManager &manager,
                      const TargetDescription &target, const LoopOptions &options) {
  return {function.getDataLayout(),
          manager.getResult<LoopAnalysis>(function),
          manager.getResult<DominatorTreeAnalysis>(function),
          manager.getResult<ScalarEvolutionAnalysis>(function),
          manager.getResult<AAManager>(function),
          target,
          options};
}

} // namespace lanewise::vectorize
