// LLVM's scalar passes around our vectorizer. None of them vectorizes.
#pragma once

#include <llvm/IR/PassManager.h>

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace lanewise::jit {

/// What our own passes do ahead of the vectorizers. Without these, the code is a reference for
/// them.
struct Preparation {
  bool reshapesLoops = false;
  /// Small nests become straight-line code, for the SLP vectorizer.
  bool unrollsNests = false;
};

/// Inlines, and brings loops to the form that the vectorizer reads: rotated, with widened counters,
/// with invariants hoisted, and with short inner loops unrolled.
llvm::ModulePassManager simplification(const llvm::Module &module, const llvm::MCSubtargetInfo &cpu,
                                       Preparation preparation);

/// Tidies after the vectorizer, and unrolls the loops that stayed scalar.
llvm::FunctionPassManager finishing(const llvm::MCSubtargetInfo &cpu);

} // namespace lanewise::jit
