// Other ways to compute the lanes of one value.
#pragma once

#include "vectorize/block/lanes/draft.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

namespace lanewise::vectorize {

/// Drafts a move anew, from the origins of its lanes.
class Rebuilding {
public:
  /// It looks through the moves that `passes` allows, and through `depth` levels of operations.
  Rebuilding(Draft &draft, MoveFilter passes, unsigned depth)
      : draft_(draft), passes_(passes), depth_(depth) {}

  llvm::Value *run(llvm::Instruction &move);
  /// Whether a greater depth would give something else.
  bool wasCutShort() const { return wasCutShort_; }
  /// How many lanes it has traced.
  long work() const { return work_; }

private:
  llvm::Value *build(LaneMap lanes, llvm::Type *type, unsigned depth);
  llvm::Value *throughOperation(const LaneMap &lanes, llvm::Instruction &model, llvm::Type *type,
                                unsigned depth);
  llvm::Value *throughBitCast(const LaneMap &lanes, llvm::BitCastInst &cast, llvm::Type *type,
                              unsigned depth);

  Draft &draft_;
  MoveFilter passes_;
  unsigned depth_;
  bool wasCutShort_ = false;
  long work_ = 0;
};

/// For a lane-wise operation whose operands are all shuffled alike, drafts the operation on their
/// sources and one shuffle of that. Otherwise returns null.
llvm::Value *shuffleAfter(Draft &draft, llvm::Instruction &operation);

} // namespace lanewise::vectorize
