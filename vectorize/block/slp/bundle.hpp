// Finds what a bundle of scalars has in common.
#pragma once

#include "vectorize/block/lanes/ranges.hpp"
#include "vectorize/block/slp/likeness.hpp"

namespace lanewise::vectorize::slp {

struct BundleRules {
  /// Whether the user of the bundle is float arithmetic, which forgets the bits of a NaN.
  bool forgetsNanBits = false;
  /// Whether math calls may become their vector forms.
  bool vectorMath = false;
};

/// The pack that takes in the most of these distinct scalars, with a slot for each that it takes.
/// Nothing if no two fit together. Operands are oriented; it may draft a scalar negation for that.
std::optional<Pack> bundle(llvm::ArrayRef<llvm::Value *> scalars, BundleRules rules,
                           const Likeness &likeness, ValueRanges &ranges, Draft &draft);

} // namespace lanewise::vectorize::slp
