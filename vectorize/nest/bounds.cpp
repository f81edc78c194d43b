#include "vectorize/nest/bounds.hpp"

#include "vectorize/analysis/affine.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize::nest {

Bounds::Bounds(Nest &nest) : nest_(nest), evolution_(nest.analyses.evolution) {
  for (const Node *loop : statementsIn(nest.body, Kind::Loop)) {
    const Range range{rangeOf(loop->first()->index).low,
                      evolution_.getAddExpr(rangeOf(loop->end()->index).high, nest.constant(-1))};
    counters_[loop->counter] = range;
  }
}

Range Bounds::hull(const Range &first, const Range &second) const {
  const auto pick = [&](const SCEV *a, const SCEV *b, bool least) {
    if (const auto difference = constantOf(evolution_.getMinusSCEV(b, a)))
      return (*difference > 0) == least ? a : b;
    return least ? evolution_.getSMinExpr(a, b) : evolution_.getSMaxExpr(a, b);
  };
  return {pick(first.low, second.low, true), pick(first.high, second.high, false)};
}

Range Bounds::rangeOf(const Index &index) const {
  Range total{index.start, index.start};
  for (const auto &[counter, step] : index.terms) {
    const SCEV *first = evolution_.getMulExpr(counters_.at(counter).low, step);
    const SCEV *last = evolution_.getMulExpr(counters_.at(counter).high, step);
    const Range term = evolution_.isKnownNonNegative(step) ? Range{first, last}
                                                           : hull({first, first}, {last, last});
    total = {evolution_.getAddExpr(total.low, term.low),
             evolution_.getAddExpr(total.high, term.high)};
  }
  return total;
}

bool Bounds::require(ArrayRef<AtMost> tests) {
  SmallVector<AtMost, 2> open;
  for (const AtMost &test : tests) {
    const auto room = constantOf(evolution_.getMinusSCEV(test.right, test.left));
    if (!room)
      open.push_back(test);
    else if (*room >= 0)
      return true;
  }
  if (!open.empty())
    nest_.guard.tests.push_back(open);
  return !open.empty();
}

bool Bounds::requireModerateSizes() {
  SetVector<const SCEV *> sizes;
  for (const Node *node : reachedFrom(nest_.body))
    if (node->is(Kind::Loop))
      sizes.insert(node->end()->index.start);
    else if (node->isAccess())
      for (const Index::Term &term : node->index.terms)
        sizes.insert(term.step);
  constexpr std::int64_t most = std::int64_t{1} << 28;
  return all_of(sizes, [&](const SCEV *size) {
    return require({{nest_.constant(-most), size}}) && require({{size, nest_.constant(most)}});
  });
}

} // namespace lanewise::vectorize::nest
