// The algebra of scans' operators.
#pragma once

#include "vectorize/plan/builder.hpp"

namespace lanewise::vectorize {

/// `earlier` combined with `later`. Not for `Affine`, whose elements are pairs.
Recipe *combine(Builder &build, Combiner combiner, Recipe *earlier, Recipe *later,
                llvm::FastMathFlags math = {});

/// The term that changes nothing. For `Replace`, which has none, this is zero.
Recipe *identityOf(Builder &build, Combiner combiner, llvm::Type *type);

/// The comparison "term against value so far" on which a minimum or maximum takes the term.
std::optional<llvm::CmpInst::Predicate> winningPredicate(Combiner combiner);

/// The minimum or maximum that takes the term on this comparison.
std::optional<Combiner> combinerThatWinsOn(llvm::CmpInst::Predicate predicate);

/// The combiner that this recipe applies to its two operands, in either order.
std::optional<Combiner> combinerOf(const Recipe *recipe);

// Sums and products of integers or floats, with ones and zeros left out.
Recipe *plus(Builder &build, Recipe *left, Recipe *right, llvm::FastMathFlags math);
Recipe *times(Builder &build, Recipe *left, Recipe *right, llvm::FastMathFlags math);
Recipe *oneOf(Builder &build, llvm::Type *type);

/// Folds all lanes of all `parts` into one value, in no particular order.
Recipe *reduceLanes(Builder &build, llvm::ArrayRef<Recipe *> parts,
                    llvm::function_ref<Recipe *(Recipe *, Recipe *)> fold);
Recipe *reduceLanes(Builder &build, llvm::ArrayRef<Recipe *> parts, Combiner combiner,
                    llvm::FastMathFlags math = {});

} // namespace lanewise::vectorize
