// LLVM's scalar passes around our vectorizer. None of them vectorizes.
#pragma once

#include "vectorize/passes.hpp"

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace lanewise::jit {

/// Inlines, and brings loops to the form that the vectorizer reads: rotated, with widened counters,
/// with invariants hoisted, and with short inner loops unrolled.
llvm::ModulePassManager simplification(const llvm::Module &module, const llvm::MCSubtargetInfo &cpu,
                                       const vectorize::PassHost &host);

/// Only inlines, and keeps variables in registers.
llvm::ModulePassManager quickSimplification(const llvm::Module &module);

/// Tidies after the vectorizer, and unrolls the loops that stayed scalar.
llvm::FunctionPassManager finishing(const llvm::MCSubtargetInfo &cpu);

} // namespace lanewise::jit
