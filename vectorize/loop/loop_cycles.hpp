#pragma once

#include "vectorize/loop/planner.hpp"

namespace lanewise::vectorize {

/// The geometric mean, which favours the choice that loses least when the guess is wrong.
double meanOf(llvm::function_ref<double(Odds)> value);

/// For each step. A load that overlaps a recent store without matching it waits for that store.
double reloadStall(const LoopPlan &plan, const Stage &stage);

/// For the scalar loop that follows vector code, which is not unrolled.
double remainderCycles(const ScalarCost &scalar, unsigned length, Odds odds, unsigned innerLength);

/// For the whole loop, with what the vector code leaves to scalar code.
double cyclesFor(const Trial &trial, const ScalarCost &scalar, unsigned length, Odds odds,
                 unsigned innerLength);

} // namespace lanewise::vectorize
