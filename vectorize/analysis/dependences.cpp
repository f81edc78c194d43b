// For each pair of accesses in a loop, this finds their distance, or leaves them to a guard, or
// else orders them both ways. In a nest, all lanes go through the inner loops together, so what
// matters is whether different lanes can meet, whatever the inner counters are.
#include "vectorize/analysis/dependences.hpp"

#include "vectorize/analysis/distance.hpp"
#include "vectorize/loop/lower/float_state.hpp"

#include "vectorize/loop/hints.hpp"
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether the access may be to a variable of this function. Under a pragma, each iteration may be
/// meant to have a copy of that, though the IR has only one.
bool mayBeLocal(const Recipe *access) {
  const Instruction *origin = access->details.origin;
  SmallVector<const Value *, 4> objects;
  getUnderlyingObjects(getLoadStorePointerOperand(origin), objects, nullptr, /*MaxLookup=*/0);
  const auto isEscapedLocal = [](const Instruction &local) {
    return isa<AllocaInst>(local) && PointerMayBeCaptured(&local, /*ReturnCaptures=*/false);
  };
  return any_of(objects, [&](const Value *object) {
    return isa<AllocaInst>(object) || (!isa<Argument, Constant>(object) &&
                                       any_of(instructions(origin->getFunction()), isEscapedLocal));
  });
}

class DependenceTest {
public:
  explicit DependenceTest(LoopPlan &plan)
      : plan_(plan), evolution_(plan.analyses.evolution), affine_(evolution_, plan.loop),
        aliases_(plan.loop, plan.analyses.aliases, evolution_),
        isParallel_(plan.loop.isAnnotatedParallel()),
        isIndependent_(getBooleanLoopAttribute(&plan.loop, independentTag)),
        mayRunTwice_(raisesAheadOfExit(plan)) {
    if (isParallel_)
      for (Recipe *access : make_first_range(plan.accesses))
        if (mayBeLocal(access))
          locals_.insert(access);
  }

  void test(Recipe *first, Recipe *second) {
    pair_ = {first, second, false};
    const Access &a = plan_.accesses[first];
    const Access &b = plan_.accesses[second];
    const bool isNested = first->parent() != plan_.body || second->parent() != plan_.body;
    // The lanes of one store are written in order.
    if (first == second ? !isNested
                        : aliases_.areApart(*first->details.origin, a.pointer,
                                            *second->details.origin, b.pointer))
      return;
    if (isIndependent_) {
      addEdges(0, 0, /*isCertain=*/false);
      return;
    }
    const bool sameObject =
        evolution_.getPointerBase(a.pointer) == evolution_.getPointerBase(b.pointer);
    if (a.affine && b.affine && a.affine->stride == b.affine->stride) {
      if (sameObject && testInStep(a, b))
        return;
      const auto stride = constantOf(a.affine->stride);
      pair_.keepsDistance = !isNested && stride && *stride != 0 && (sameObject || !mayRunTwice_);
    }
    if (areOtherFields(a, b))
      return;
    const bool alwaysMeet = a.pointer == b.pointer || (a.packing && b.packing && sameObject);
    // A pragma can vouch for different iterations, but says nothing about one and the same.
    if (isParallel_ && !(locals_.contains(first) && locals_.contains(second))) {
      addEdges(0, 0, /*isCertain=*/false);
      return;
    }
    if (!alwaysMeet && a.footprint && b.footprint)
      found.guarded.push_back(pair_);
    else
      addEdges(-1, 1, /*isCertain=*/alwaysMeet && a.affine);
  }

  Dependences found;

private:
  /// Whether they move by one counter, and have different places in a record.
  bool areOtherFields(const Access &a, const Access &b) const {
    if (!a.packing || !b.packing || a.packing->counter != b.packing->counter ||
        a.packing->stride != b.packing->stride)
      return false;
    const auto distance = constantOf(evolution_.getMinusSCEV(b.packing->start, a.packing->start));
    const std::int64_t size = std::abs(a.packing->stride);
    const std::int64_t place = distance ? mod(*distance, size) : 0;
    return std::cmp_greater_equal(place, a.bytes) && place + b.bytes <= size;
  }

  /// The second access may meet the first when it runs from `low` to `high` iterations later.
  void addEdges(std::int64_t low, std::int64_t high, bool isCertain = true) {
    if (low > high)
      return;
    if (low <= 0 && high >= 0 && pair_.first != pair_.second)
      found.edges.push_back({pair_.first, pair_.second, 0, isCertain});
    if (high > 0)
      found.edges.push_back({pair_.first, pair_.second, std::max<std::int64_t>(low, 1), isCertain});
    if (low < 0)
      found.edges.push_back(
          {pair_.second, pair_.first, std::max<std::int64_t>(-high, 1), isCertain});
  }

  /// For accesses of one object and one stride. False if it decides nothing.
  bool testInStep(const Access &a, const Access &b) {
    const auto reachOf = [&](const Access &access) {
      return Reach{*access.affine,
                   evolution_.getConstant(a.affine->stride->getType(), access.bytes)};
    };
    const auto distance =
        distanceIn(&plan_.loop, reachOf(a), reachOf(b), affine_, plan_.assumptions);
    // Footprints that inner loops widen would only fail a test for overlap.
    const bool areInterleaved =
        !a.affine->stride->isZero() && !(a.affine->inner.empty() && b.affine->inner.empty());
    if (distance)
      addEdges(distance->low, distance->high);
    else if (areInterleaved)
      addEdges(-1, 1, /*isCertain=*/false);
    return distance || areInterleaved;
  }

  LoopPlan &plan_;
  ScalarEvolution &evolution_;
  AffineAnalysis affine_;
  AliasTest aliases_;
  bool isParallel_;
  bool isIndependent_;
  SmallPtrSet<const Recipe *, 8> locals_;
  /// Whether iterations had better be repeatable, as they are if different arrays stay apart.
  bool mayRunTwice_;
  GuardedPair pair_{};
};

} // namespace

bool Dependences::connects(const Recipe *first, const Recipe *second) const {
  return any_of(edges, [&](const Dependence &edge) {
    return (edge.from == first && edge.to == second) || (edge.from == second && edge.to == first);
  });
}

bool Dependences::involves(const Recipe *access) const {
  return any_of(edges,
                [&](const Dependence &edge) { return edge.from == access || edge.to == access; }) ||
         any_of(guarded, [&](const GuardedPair &pair) {
           return pair.first == access || pair.second == access;
         });
}

Expected<Dependences> findDependences(LoopPlan &plan) {
  constexpr size_t maxAccesses = 200;
  if (plan.accesses.size() > maxAccesses)
    return refuse(Refusal::Budget,
                  "it is over the budget of " + Twine(maxAccesses) + " loads and stores",
                  "split it into smaller loops");
  DependenceTest test(plan);
  for (auto *first = plan.accesses.begin(); first != plan.accesses.end(); ++first)
    for (auto *second = first; second != plan.accesses.end(); ++second)
      if (first->first->is(Op::Store) || second->first->is(Op::Store))
        test.test(first->first, second->first);
  for (const Dependence &edge : test.found.edges)
    plan.accesses[edge.from].hasDependence = plan.accesses[edge.to].hasDependence = true;
  return std::move(test.found);
}

} // namespace lanewise::vectorize
