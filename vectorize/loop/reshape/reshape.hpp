// The transforms that give a loop a second plan, to be priced against the one that takes it as it
// is written. They make the imported plan that of a stretch, and credit it with what they gain.
#pragma once

#include "vectorize/analysis/dependences.hpp"
#include "vectorize/loop/reshape/stretch.hpp"

namespace lanewise::vectorize {

namespace technique {
inline constexpr std::string_view splitRange = "split range";
inline constexpr std::string_view peeled = "peeled";
inline constexpr std::string_view promoted = "promoted";
inline constexpr std::string_view forwarded = "forwarded";
inline constexpr std::string_view rerolled = "rerolled";
} // namespace technique

// reshape.cpp

/// Runs the transforms below. It refuses a loop that gains nothing from them.
llvm::Error reshape(LoopPlan &plan, bool mayReroll);
/// Has a stretch end where an assumption would fail, for those that a later one may meet again.
void limitByAssumptions(LoopPlan &plan);
/// Makes the access step through memory in this way.
void setAffine(LoopPlan &plan, Recipe *access, const llvm::SCEV *start, std::int64_t stride);
/// The stride of an affine access, if that is a constant; otherwise zero.
std::int64_t strideOf(const Access &access);

// cells.cpp

/// Keeps in registers what every iteration reads or writes at a fixed address.
void promoteSteadyCells(LoopPlan &plan);
/// The same for the cells that only some iterations touch. Returns whether there were any.
bool promoteOtherCells(LoopPlan &plan);
/// What an element holds after these accesses to it, if it held `value` before. Null is unknown.
/// Loads that `isReplaced` give their users the value that they would read.
Recipe *valueAfter(LoopPlan &plan, llvm::ArrayRef<Recipe *> accesses, Recipe *value);

// split_range.cpp

/// Folds the tests on counters and straightens the indices, for as long as that is right.
void splitRange(LoopPlan &plan);

// reroll.cpp

/// Makes one iteration of each field, if an iteration does like work on adjacent ones.
void reroll(LoopPlan &plan);

// pooling.cpp

/// Lets terms move among these accumulators, if the function uses only their total.
[[nodiscard]] bool pool(LoopPlan &plan, llvm::ArrayRef<llvm::PHINode *> accumulators);

// forward.cpp

/// Makes a phi of each value that the next iteration would reload.
void forwardStores(LoopPlan &plan);
/// For any plan: finds the loads that lowering can serve from registers, and sees to it that no
/// other access gets between a register and its memory. Erases the accesses that are replaced.
llvm::Error protectRegisters(LoopPlan &plan, Dependences &dependences);

} // namespace lanewise::vectorize
