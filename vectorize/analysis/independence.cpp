// Turns the pairs that the dependence test left to run time into as few assumptions as it can:
// those that differ only by constants are merged into one that covers them.
#include "vectorize/analysis/dependences.hpp"
#include "vectorize/analysis/distance.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Merger {
public:
  explicit Merger(LoopPlan &plan) : plan_(plan), evolution_(plan.analyses.evolution) {
    for (const Recipe *recipe : recipesIn(plan.body))
      positions_.try_emplace(recipe, positions_.size());
  }

  void add(const GuardedPair &pair) {
    const auto first = plan_.serialCycleOf.find(pair.first);
    const auto second = plan_.serialCycleOf.find(pair.second);
    const auto none = plan_.serialCycleOf.end();
    const bool runInSourceOrder =
        first != none && second != none && first->second == second->second;
    if (runInSourceOrder)
      return;
    const bool isSwapped = positions_.lookup(pair.first) > positions_.lookup(pair.second);
    if (pair.keepsDistance)
      addDistant(isSwapped ? pair.second : pair.first, isSwapped ? pair.first : pair.second,
                 isSwapped);
    else
      addApart(pair, isSwapped);
  }

  std::vector<assume::Distant> distant;
  std::vector<assume::Apart> apart;

private:
  /// All of `early` runs before any of `late`. That is wrong if they meet with `late` in an earlier
  /// iteration, or in the same one if it was first in the source.
  void addDistant(Recipe *early, Recipe *late, bool isSwapped) {
    const Access &a = plan_.accesses[early];
    const Access &b = plan_.accesses[late];
    const std::int64_t stride = *constantOf(a.affine->stride);
    const auto [offset, distance] =
        splitConstant(evolution_, evolution_.getMinusSCEV(b.footprint->low, a.footprint->low));
    const std::int64_t nearest = isSwapped ? 0 : stride;
    const std::int64_t low = std::max<std::int64_t>(nearest, 0) - b.bytes - offset;
    const std::int64_t high = std::min<std::int64_t>(nearest, 0) + a.bytes - offset;
    for (assume::Distant &known : distant)
      if (known.distance == distance && known.stride == stride &&
          std::abs(known.low - low) <= maxMergedGap) {
        known.low = std::min(known.low, low);
        known.high = std::max(known.high, high);
        return;
      }
    distant.push_back({distance, stride, low, high});
  }

  void addApart(const GuardedPair &pair, bool isSwapped) {
    const Access &a = plan_.accesses[pair.first];
    const Access &b = plan_.accesses[pair.second];
    const bool sameObject =
        evolution_.getPointerBase(a.pointer) == evolution_.getPointerBase(b.pointer);
    const bool ascends = a.affine && constantOf(a.affine->stride).value_or(0) > 0;
    const bool mayTrail = !isSwapped && ascends && pair.first->is(Op::Load) &&
                          pair.first->parent() == plan_.body &&
                          pair.second->parent() == plan_.body && (b.packing || sameObject);
    const assume::Apart fact{*a.footprint, *b.footprint, mayTrail};
    if (sameObject || !mergeInto(apart, fact, evolution_))
      apart.push_back(fact);
  }

  LoopPlan &plan_;
  ScalarEvolution &evolution_;
  DenseMap<const Recipe *, unsigned> positions_;
};

} // namespace

Error assumeIndependence(LoopPlan &plan, const Dependences &dependences) {
  constexpr size_t maxTests = 128;
  Merger merger(plan);
  for (const GuardedPair &pair : dependences.guarded) {
    merger.add(pair);
    if (merger.distant.size() + merger.apart.size() > maxTests)
      return refuse(Refusal::Budget,
                    "telling its pointers apart is over the budget of " + Twine(maxTests) +
                        " tests",
                    "declare the pointers restrict");
  }
  append_range(plan.assumptions, merger.distant);
  append_range(plan.assumptions, merger.apart);
  return Error::success();
}

} // namespace lanewise::vectorize
