#pragma once

#include "vectorize/loop/loop_options.hpp"
#include "vectorize/target/target_description.hpp"

#include <llvm/IR/PassManager.h>

namespace llvm {
class AAResults;
class DataLayout;
class DominatorTree;
class LoopInfo;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

/// What every stage may consult about the function and the machine.
struct Analyses {
  static Analyses of(llvm::Function &function, llvm::FunctionAnalysisManager &manager,
                     const TargetDescription &target, const LoopOptions &options);

  const llvm::DataLayout &layout;
  llvm::LoopInfo &loops;
  llvm::DominatorTree &dominators;
  llvm::ScalarEvolution &evolution;
  llvm::AAResults &aliases;
  const TargetDescription &target;
  const LoopOptions &options;
};

} // namespace lanewise::vectorize
