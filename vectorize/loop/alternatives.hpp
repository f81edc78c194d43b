// Two versions of a nest, of which the loop vectorizer keeps the cheaper.
//
// A rewrite whose worth shows only after LLVM's scalar passes puts its version behind an undecided
// condition. Either outcome is correct, and code generation would take it as true.
#pragma once

#include "vectorize/pass_context.hpp"

#include <llvm/IR/IRBuilder.h>

namespace lanewise::vectorize {

/// The property of a version's outermost loop, if loops in it are unrolled.
inline constexpr llvm::StringLiteral unrolledInsideTag = "lanewise.unrolled_inside";

/// On an innermost loop of a version: how many of its accesses take a new cache line each time.
inline constexpr llvm::StringRef farAccessesTag = "lanewise.far.accesses";

/// For a branch. The version on its true side stays unless the other is cheaper.
llvm::Value *undecided(llvm::IRBuilderBase &ir);

/// Makes a copy of an outermost loop in simplified and LCSSA form, which runs where the condition
/// is false. It leaves the dominator tree out of date.
llvm::Loop *copyUnless(llvm::Loop &nest, llvm::Value *condition, const PassContext &pass);

/// Decides each condition by the price of the paths from its two sides, on which unlikely edges do
/// not count. `cyclesOf` is asked about a side's outermost loops. Returns those that no longer run.
llvm::SmallVector<llvm::Loop *>
settleAlternatives(const PassContext &pass, llvm::function_ref<double(llvm::Loop &)> cyclesOf);

} // namespace lanewise::vectorize
