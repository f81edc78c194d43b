// From a lane map back to instructions.
#pragma once

#include "vectorize/block/lanes/draft.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

namespace lanewise::vectorize {

/// Makes a vector of these lanes, with the cheapest of a few sequences of shuffles and inserts.
llvm::Value *assemble(Draft &draft, llvm::ArrayRef<Lane> lanes, llvm::Type *laneType);

/// The lane as a scalar.
llvm::Value *extract(Draft &draft, Lane lane, llvm::Type *laneType);

/// `width` lanes of a vector from `first` on. Those past its end are poison.
llvm::Value *slice(Draft &draft, llvm::Value *vector, unsigned first, unsigned width);

/// Lane k of `chosen` where `takes(k)`, and otherwise of `other`.
llvm::Value *blend(Draft &draft, llvm::Value *other, llvm::Value *chosen,
                   llvm::function_ref<bool(unsigned)> takes);

/// A copy of a lane-wise operation on other operands, of any width.
llvm::Value *repeatOn(Draft &draft, llvm::Instruction &operation,
                      llvm::ArrayRef<llvm::Value *> operands);

} // namespace lanewise::vectorize
