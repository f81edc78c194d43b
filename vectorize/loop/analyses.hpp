#pragma once

#include "vectorize/pass_context.hpp"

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
  static Analyses of(const PassContext &pass);

  const llvm::DataLayout &layout;
  llvm::LoopInfo &loops;
  llvm::DominatorTree &dominators;
  llvm::ScalarEvolution &evolution;
  llvm::AAResults &aliases;
  const TargetDescription &target;
  const LoopOptions &options;
  const PassContext &pass;
};

} // namespace lanewise::vectorize
