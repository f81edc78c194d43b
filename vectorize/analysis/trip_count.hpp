// Sorts a loop's exits into those that can be counted ahead of it and those that must be tested.
#pragma once

#include "vectorize/loop/loop_plan.hpp"

#include <llvm/ADT/DenseSet.h>

namespace lanewise::vectorize {

/// Pairs of an exiting block and a condition of its branch, or null for the whole branch, that do
/// not fire within `LoopPlan::iterations`.
using CountedExits = llvm::DenseSet<std::pair<const llvm::BasicBlock *, const llvm::Value *>>;

/// Sets the plan's `iterations` and `mayFinish`.
CountedExits countIterations(LoopPlan &plan, bool assumeUnitStrides);

/// The two conditions of which either takes an exit that is taken when `condition` is `exitsWhen`.
std::optional<std::pair<llvm::Value *, llvm::Value *>> splitExitCondition(llvm::Value *condition,
                                                                          bool exitsWhen);

/// What a loop of unknown length is taken to run: one that is long, and one that is short.
inline constexpr unsigned usualLength = 107;
inline constexpr unsigned shortLength = 3;

/// The property of a loop that is a part of another, with its share of that one's expected length.
inline constexpr llvm::StringLiteral expectedLengthTag = "lanewise.expected_length";

/// A guess at how many iterations a loop runs each time that it is entered, if the innermost loops
/// of unknown length run `innerLength` times.
double expectedIterations(llvm::ScalarEvolution &evolution, const llvm::Loop &loop,
                          unsigned innerLength = usualLength);

} // namespace lanewise::vectorize
