// A vector described by where each of its lanes comes from.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Instructions.h>

namespace lanewise::vectorize {

/// One lane of a vector, a scalar, or with no value a lane that may hold poison.
struct Lane {
  llvm::Value *value = nullptr;
  /// Negative for a scalar.
  int index = -1;

  bool isOfVector() const { return index >= 0; }
  bool operator==(const Lane &) const = default;
};

using LaneMap = llvm::SmallVector<Lane, 16>;
/// Says which moves a trace may pass through.
using MoveFilter = llvm::function_ref<bool(const llvm::Instruction &)>;

/// The most lanes in a vector that the passes on straight-line code touch.
constexpr unsigned maxLanes = 128;

/// The number of lanes; 1 for a scalar.
unsigned widthOf(const llvm::Value *value);

/// Whether lanes of this type are integers or floats that vector instructions work on.
bool isLaneType(const llvm::Type *type);

/// Whether the value only moves lanes, between places known now: a shuffle, an insert or extract at
/// a constant index, or a select on a constant mask.
bool isMove(const llvm::Value *value);

/// Whether each lane of the result depends on the same lane of the operands alone, and no lane can
/// trap. A freeze is left out, since two copies of it may differ.
bool isLanewise(const llvm::Value *value);

bool isMultiplyAdd(const llvm::Value *value);

/// Whether two instructions perform one operation on one type of lane.
bool isSameOperation(const llvm::Instruction &first, const llvm::Instruction &second);

/// The operands of a lane-wise operation, without a call's callee.
llvm::User::op_range inputsOf(llvm::Instruction &instruction);

/// Where a lane of a move's result is in its operands.
Lane stepBack(llvm::Instruction &move, int index);

/// Follows a lane back through moves. A lane of a constant comes back as a scalar.
Lane trace(Lane lane, MoveFilter passes = nullptr);
/// The same for each lane of a vector, or for a scalar as the only lane.
LaneMap traceLanes(llvm::Value *value, MoveFilter passes = nullptr);

/// The vectors that the lanes come from, in order of first use.
llvm::SmallVector<llvm::Value *, 4> sourcesOf(llvm::ArrayRef<Lane> lanes);

} // namespace lanewise::vectorize
