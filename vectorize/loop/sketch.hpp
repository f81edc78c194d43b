#pragma once

#include "vectorize/loop/analyses.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace lanewise::vectorize {

/// A function in a module of its own, in which a candidate is written down, improved by the passes
/// on straight-line code, and priced. Its parameters stand for the values that the code reads.
class Sketch {
public:
  Sketch(const PassContext &pass, llvm::ArrayRef<llvm::Type *> parameters);
  Sketch(const Sketch &) = delete;
  Sketch &operator=(const Sketch &) = delete;
  ~Sketch();

  /// It has an entry block without a terminator.
  llvm::Function &function() const { return *function_; }
  template <typename Analysis> Analysis::Result &get() const {
    return pass_.analyses.getResult<Analysis>(*function_);
  }
  /// Runs the pass of this full name, unless it is disabled. Returns whether it changed anything.
  /// With `run`, that stands in for the pass.
  bool improve(llvm::StringRef name,
               llvm::function_ref<llvm::PreservedAnalyses(const PassContext &)> run = nullptr);
  /// Ends a block of a sketch so that the values stay alive.
  static void returnUsing(llvm::IRBuilderBase &ir, llvm::ArrayRef<llvm::Value *> values);

private:
  const PassContext &pass_;
  llvm::Module module_;
  llvm::Function *function_;
};

} // namespace lanewise::vectorize
