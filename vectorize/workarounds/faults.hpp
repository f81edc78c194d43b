// The workarounds, for their table. Each describes its fault where it is defined.
#pragma once

#include "vectorize/workarounds/workarounds.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace llvm {
class Pass;
} // namespace llvm

namespace lanewise::vectorize {

/// Looks at one instruction, and returns whether it changed the IR. It may add instructions around
/// that one, and erase it.
using Workaround = bool(llvm::Instruction &, Destination);

/// The instruction as a call of this intrinsic, or null.
inline llvm::IntrinsicInst *asIntrinsic(llvm::Instruction &instruction, llvm::Intrinsic::ID id) {
  auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == id ? call : nullptr;
}

/// Puts `value` in the instruction's place, and returns true.
inline bool replace(llvm::Instruction &instruction, llvm::Value *value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
  return true;
}

// Of the optimizer.
Workaround splitMultiplyAdd;
Workaround pinMaskedLoad;
Workaround hideSlide;
Workaround forbidLibraryFolds;
Workaround fenceScaling;
Workaround expandOddProduct;
Workaround separateZeroCounts;
Workaround widenOddLeadingZeros;
Workaround fenceNarrowChecksum;

// Of the back end.
Workaround boundHugeConversion;
Workaround expandQuadExtreme;
Workaround widenHalfScaling;
Workaround fenceKnownNumber;
Workaround fencePairSum;
Workaround fenceShuffledLoad;
Workaround fenceByteShuffle;
Workaround fenceHighProduct;
Workaround fenceLaneUpdate;
Workaround fenceMaskedMerge;
Workaround fenceOddRotation;
Workaround avoidOneLaneStore;
Workaround splitWideMaskedLoad;
Workaround fenceZeroExtreme;

inline constexpr llvm::StringLiteral maskExtensionsName = "mask-extensions";
Workaround clearMaskExtension;
llvm::Pass *createMaskExtensionsPass();

inline constexpr llvm::StringLiteral signMasksName = "sign-masks";
Workaround fenceSignMask;
llvm::Pass *createSignMasksPass();

} // namespace lanewise::vectorize
