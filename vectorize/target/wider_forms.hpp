// The x86 instructions that do the same to each 128-bit block, whatever the size of the register.
#pragma once

#include "vectorize/plan/builder.hpp"
#include "vectorize/target/target_description.hpp"

namespace lanewise::vectorize::native {

struct WiderForm {
  llvm::Intrinsic::ID id;
  /// For how many calls of the narrow form it stands.
  unsigned copies = 1;
  /// Whether its last operand is one count for all lanes, though it may be in a vector.
  bool sharesCount = false;
};

/// The widest form that the target has, for at most so many calls; perhaps the intrinsic itself.
/// `hasFixedCount` says whether the calls agree on their last operand.
WiderForm widerFormOf(const TargetDescription &target, llvm::Intrinsic::ID id, unsigned calls,
                      bool hasFixedCount);

/// Adds the operands that only AVX-512's forms have.
Recipe *callWiderForm(Builder &build, const WiderForm &form, llvm::Type *type, Recipes operands);

} // namespace lanewise::vectorize::native
