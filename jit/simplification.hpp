// LLVM's scalar passes around our vectorizer. None of them vectorizes.
#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::jit {

/// Inlines, and brings loops to the form that the vectorizer reads: rotated, with widened counters,
/// with invariants hoisted, and with short inner loops unrolled. With `reshapes`, our own passes
/// rewrite loops too; without, the code stays a reference for them.
llvm::ModulePassManager simplification(const llvm::Module &module, bool reshapes);

/// Tidies after the vectorizer, and unrolls the loops that stayed scalar.
llvm::FunctionPassManager finishing();

} // namespace lanewise::jit
