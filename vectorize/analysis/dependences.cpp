// The dependence test. For each pair of accesses it proves, or guards, or else orders them both
// ways.
//
// In a nest, all lanes go through the inner loops together, so what matters is whether different
// lanes can meet. Two layouts rule that out whatever the inner counters are:
//
//     rows      a[i * n + k]    each lane's bytes fit within its stride
//     columns   a[k * n + i]    inner steps are multiples of a pitch that a step's lanes fit within
#include "vectorize/analysis/dependences.hpp"
#include "vectorize/loop/lower/float_state.hpp"
#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionDivision.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <numeric>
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
      : plan_(plan), evolution_(plan.analyses.evolution), aliases_(plan.analyses.aliases),
        tags_(plan.loop.getBlocks()), isParallel_(plan.loop.isAnnotatedParallel()),
        mayRunTwice_(raisesAheadOfExit(plan)) {
    aliases_.enableCrossIterationMode();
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
    if (first == second ? !isNested : cannotAlias())
      return;
    const bool sameObject =
        evolution_.getPointerBase(a.pointer) == evolution_.getPointerBase(b.pointer);
    if (a.affine && b.affine && a.affine->stride == b.affine->stride) {
      if (sameObject && testInStep(a, b))
        return;
      const auto stride = constantOf(a.affine->stride);
      pair_.keepsDistance = !isNested && stride && *stride != 0 && (sameObject || !mayRunTwice_);
    }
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
  bool cannotAlias() {
    const auto locationOf = [&](Recipe *recipe) {
      const Instruction *origin = recipe->details.origin;
      const auto *base =
          dyn_cast<SCEVUnknown>(evolution_.getPointerBase(plan_.accesses[recipe].pointer));
      return MemoryLocation::getBeforeOrAfter(
          base ? base->getValue() : getLoadStorePointerOperand(origin), tags_.of(*origin));
    };
    const MemoryLocation first = locationOf(pair_.first);
    const MemoryLocation second = locationOf(pair_.second);
    const auto isConstant = [&](const MemoryLocation &location) {
      return !isModSet(aliases_.getModRefInfoMask(location));
    };
    // Asked about one object, alias analysis answers before it has looked at the scopes.
    return aliases_.isNoAlias(first, second) || isConstant(first) || isConstant(second) ||
           !ScopedNoAliasAAResult::mayAliasInScopes(first.AATags.Scope, second.AATags.NoAlias);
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

  /// They meet d iterations apart if -b.bytes < offset + d * stride < a.bytes.
  void addEdgesAt(std::int64_t offset, std::int64_t stride, const Access &a, const Access &b) {
    const std::int64_t low = 1 - static_cast<std::int64_t>(b.bytes) - offset;
    const std::int64_t high = static_cast<std::int64_t>(a.bytes) - 1 - offset;
    if (stride > 0)
      addEdges(divideCeilSigned(low, stride), divideFloorSigned(high, stride));
    else if (stride < 0)
      addEdges(divideCeilSigned(high, stride), divideFloorSigned(low, stride));
    else if (low <= 0 && high >= 0)
      addEdges(-1, 1);
  }

  /// For accesses of one object and one stride. False if it decides nothing.
  bool testInStep(const Access &a, const Access &b) {
    const SCEV *distance = evolution_.getMinusSCEV(b.affine->start, a.affine->start);
    if (isa<SCEVCouldNotCompute>(distance))
      return false;
    const auto stride = constantOf(a.affine->stride);
    SmallVector<const SCEV *, 4> steps;
    for (const Affine::Term &term : concat<const Affine::Term>(a.affine->inner, b.affine->inner))
      steps.push_back(term.step);
    if (steps.empty() && stride && constantOf(distance)) {
      addEdgesAt(*constantOf(distance), *stride, a, b);
      return true;
    }
    if (stride && (*stride == 0 || steps.empty()))
      return false;
    return (stride && testColumns(distance, *stride, steps, a, b)) ||
           testRows(distance, steps, a, b);
  }

  bool isMultiple(const SCEV *value, const SCEV *unit) {
    const SCEV *quotient = nullptr;
    const SCEV *remainder = nullptr;
    SCEVDivision::divide(evolution_, value, unit, &quotient, &remainder);
    return remainder->isZero() && evolution_.getMulExpr(quotient, unit) == value;
  }

  bool testColumns(const SCEV *distance, std::int64_t stride, ArrayRef<const SCEV *> steps,
                   const Access &a, const Access &b) {
    auto [offset, rest] = splitConstant(evolution_, distance);
    const auto dividesAll = [&, rest = rest](const SCEV *unit) {
      return isMultiple(rest, unit) &&
             all_of(steps, [&](const SCEV *step) { return isMultiple(step, unit); });
    };
    const auto *pitch = find_if(steps, dividesAll);
    if (pitch == steps.end())
      return false;
    const std::int64_t bytes = std::max(a.bytes, b.bytes);
    if (const auto known = constantOf(*pitch)) {
      const std::int64_t size = std::abs(*known);
      offset -= size * divideFloorSigned(offset + size / 2, size);
      if (size < std::abs(offset) + bytes + std::abs(stride))
        return false;
    }
    plan_.assumptions.emplace_back(assume::ColumnsFit{*pitch, stride, std::abs(offset) + bytes});
    addEdgesAt(offset, stride, a, b);
    return true;
  }

  bool testRows(const SCEV *distance, ArrayRef<const SCEV *> steps, const Access &a,
                const Access &b) {
    const SCEV *stride = a.affine->stride;
    const auto [offset, rest] = splitConstant(evolution_, distance);
    const auto known = constantOf(stride);
    // A guard that can only fail would hide the dependence from the user.
    const auto leavesRow = [&](const SCEV *step) {
      return step == stride ||
             (known && std::abs(constantOf(step).value_or(*known)) >= std::abs(*known));
    };
    const bool inOtherRow = !rest->isZero() && isMultiple(rest, stride);
    if (inOtherRow || any_of(steps, leavesRow) || !a.footprint || !b.footprint) {
      addEdges(-1, 1, inOtherRow);
      return true;
    }
    if (steps.empty() && !rest->isZero())
      return false;
    plan_.assumptions.emplace_back(assume::RowsFit{*a.footprint, *b.footprint, stride});
    if (!steps.empty() || (std::cmp_less(offset, a.bytes) && -offset < b.bytes))
      addEdges(0, 0);
    return true;
  }

  LoopPlan &plan_;
  ScalarEvolution &evolution_;
  BatchAAResults aliases_;
  LastingTags tags_;
  bool isParallel_;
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
