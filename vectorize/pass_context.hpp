// What a pass works on, and how it reports.
#pragma once

#include "vectorize/loop/loop_options.hpp"
#include "vectorize/report/remark.hpp"
#include "vectorize/report/rewrite_remark.hpp"
#include "vectorize/target/target_description.hpp"

#include <llvm/IR/PassManager.h>

namespace llvm {
class Loop;
} // namespace llvm

namespace lanewise::vectorize {

/// What the JIT or the plugin decides for one function.
struct PassSetup {
  TargetDescription target;
  LoopOptions options;
  /// Names from the pass table.
  std::vector<std::string> disabled;
};

struct Remarks {
  /// One for each loop that reached the loop vectorizer.
  std::vector<LoopRemark> loops;
  std::vector<RewriteRemark> rewrites;
};

struct PassContext {
  template <typename Analysis> Analysis::Result &get() const {
    return analyses.getResult<Analysis>(function);
  }
  /// Adds a remark of this pass, which says what it did there unless it is given a code.
  RewriteRemark &remark(const llvm::Instruction &place, const llvm::Twine &subject) const;
  RewriteRemark &remark(const llvm::Loop &place, const llvm::Twine &subject) const;
  /// Says that the pass leaves the function alone from there on.
  void runOutAt(const llvm::Instruction &place) const;

  llvm::StringRef name;
  llvm::Function &function;
  llvm::FunctionAnalysisManager &analyses;
  const PassSetup &setup;
  Remarks &remarks;
};

} // namespace lanewise::vectorize
