// The steps of a reduction's tree, and the leaves that have instructions of their own.
#pragma once

#include "vectorize/block/slp/likeness.hpp"

#include <llvm/Analysis/IVDescriptors.h>

#include <optional>

namespace lanewise::vectorize::slp {

/// None unless the value is a step that may be reordered.
llvm::RecurKind kindOf(const llvm::Value *value);
/// The operands that a step combines. A multiply-add also has a product.
llvm::SmallVector<llvm::Value *, 2> termsOf(const llvm::Instruction &step);
bool isInnerStep(const llvm::Value *term, const llvm::Instruction &user);

/// A leaf that is one bit, set on a condition.
struct Flag {
  llvm::Value *condition = nullptr;
  unsigned bit = 0;
};

Flag flagOf(llvm::Value *leaf);

/// The bytes of a leaf |a - b|. A plain byte is its distance from zero.
std::optional<Likeness::Pair> differenceOf(llvm::Value *leaf);

/// Moves the widened loads that have no neighbour among the leaves. Returns how many others there
/// are.
size_t moveLoneLoadsLast(llvm::MutableArrayRef<llvm::Value *> leaves, Memory &memory);

} // namespace lanewise::vectorize::slp
