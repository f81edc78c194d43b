// Splits loops among threads.
#pragma once

#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize {

/// The property of a loop under `#pragma omp parallel for`, and of one whose independence that
/// pragma also vouches for.
inline constexpr llvm::StringLiteral parallelPragmaTag = "lanewise.parallel_pragma";
inline constexpr llvm::StringLiteral parallelPromiseTag = "lanewise.parallel_promise";

/// The attribute of the functions that the pass adds. Their loops are copies.
inline constexpr llvm::StringLiteral threadCodeAttribute = "lanewise-thread-code";

/// The new functions go at the end of the module, so that the passes after this one reach them.
llvm::PreservedAnalyses splitAmongThreads(const PassContext &pass);

} // namespace lanewise::vectorize
