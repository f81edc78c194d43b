#pragma once

#include "vectorize/normalize/body.hpp"

namespace llvm {
class ICmpInst;
} // namespace llvm

namespace lanewise::vectorize {

/// Guesses what a test on a counter gives in all but a few iterations. Its left side gains `gain`
/// on its right side in each. Nothing if both outcomes may be common. A wrong guess costs only
/// time.
std::optional<bool> usualOutcome(const Body &body, llvm::ICmpInst &test, std::int64_t gain);

/// Whether the value is within a few units of one that ends the loop.
bool isCloseToEnd(const Body &body, llvm::Value *bound);

/// The outcome that keeps the loop going, if the other one is sure to end it.
std::optional<bool> outcomeToStay(const Body &body, llvm::Value *test);

} // namespace lanewise::vectorize
