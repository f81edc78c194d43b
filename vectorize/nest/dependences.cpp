// The dependence test for nests. It recovers the dimensions of each array that is written, from the
// steps of its addresses, and then compares subscripts one dimension at a time.
//
//     a[(i - 1) * n + j]        steps 4 and 4n:  a[i - 1][j]      if 4n >= 4 * (the range of j)
//
// The guard tests that each step is at least as long as all that the shorter ones span. Then an
// address has only one set of subscripts, as a number has only one set of digits. It also tests
// that different arrays are apart, where alias analysis cannot tell.
#include "vectorize/nest/dependences.hpp"

#include "vectorize/analysis/affine.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/nest/bounds.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// The dimensions of one array.
class Layout {
public:
  Layout(Nest &nest, Bounds &bounds, ArrayRef<Node *> accesses)
      : nest_(nest), evolution_(nest.analyses.evolution), bounds_(bounds), accesses_(accesses) {}

  bool run() {
    return findSteps() && all_of(accesses_, [&](Node *access) { return locate(access); }) &&
           requireNesting();
  }

private:
  /// A step that is not known is taken to be positive, which the guard then tests.
  const SCEV *lengthOf(const SCEV *step) const {
    const bool descends = constantOf(step).value_or(0) < 0 || step->isNonConstantNegative();
    return descends ? evolution_.getNegativeSCEV(step) : step;
  }

  /// Any order is correct. The right one lets the guard pass.
  bool findSteps() {
    for (const Node *access : accesses_)
      for (const Index::Term &term : reverse(access->index.terms))
        if (!is_contained(steps_, lengthOf(term.step)))
          steps_.push_back(lengthOf(term.step));
    const auto sizeOf = [](const SCEV *step) {
      return std::pair(step->getExpressionSize(), constantOf(step).value_or(INT64_MAX));
    };
    sort(steps_, [&](const SCEV *a, const SCEV *b) { return sizeOf(a) < sizeOf(b); });
    // A diagonal is no dimension: it would never pass.
    for (auto [shorter, longer] : zip(steps_, drop_begin(steps_)))
      if (!constantOf(shorter) && constantOf(evolution_.getMinusSCEV(longer, shorter)))
        return false;
    constexpr size_t maxDimensions = 4;
    return steps_.size() <= maxDimensions;
  }

  /// Writes `offset` as multiples of the first `count` steps, and some bytes.
  bool split(const SCEV *offset, size_t count, Place &place) const {
    const auto bytes = constantOf(offset);
    if (count == 0) {
      place.firstByte = bytes.value_or(0);
      return bytes.has_value();
    }
    const SCEV *step = steps_[count - 1];
    const auto fits = [&](std::int64_t multiple) {
      place.subscripts[count - 1].offset = multiple;
      const SCEV *whole = evolution_.getMulExpr(step, nest_.constant(multiple));
      return split(evolution_.getMinusSCEV(offset, whole), count - 1, place);
    };
    if (const auto length = constantOf(step))
      return bytes && fits(divideFloorSigned(*bytes + (count > 1 ? *length / 2 : 0), *length));
    constexpr std::array nearbyRows{0, 1, -1, 2, -2};
    return any_of(nearbyRows, fits);
  }

  bool locate(Node *access) {
    Place &place = nest_.places.emplace_back();
    access->place = &place;
    place.subscripts.resize(steps_.size());
    for (const auto &[counter, step] : access->index.terms)
      place.subscripts[find(steps_, lengthOf(step)) - steps_.begin()].counters.emplace_back(
          counter, lengthOf(step) == step ? 1 : -1);
    return split(evolution_.getMinusSCEV(access->index.start, accesses_.front()->index.start),
                 steps_.size(), place);
  }

  Range rangeIn(size_t dimension) const {
    std::optional<Range> all;
    for (const Node *access : accesses_) {
      const Place::Subscript &subscript = access->place->subscripts[dimension];
      Index index{nest_.constant(subscript.offset), {}};
      for (const auto &[counter, sign] : subscript.counters)
        index.terms.push_back({counter, nest_.constant(sign)});
      const Range range = bounds_.rangeOf(index);
      all = all ? bounds_.hull(*all, range) : range;
    }
    return *all;
  }

  bool requireNesting() {
    std::int64_t low = 0;
    std::int64_t high = 0;
    for (const Node *access : accesses_) {
      low = std::min(low, access->place->firstByte);
      high = std::max(high, access->place->firstByte + access->bytes());
    }
    const SCEV *span = nest_.constant(high - low);
    for (auto [dimension, step] : enumerate(steps_)) {
      if (!bounds_.require({{span, step}}))
        return false;
      const Range range = rangeIn(dimension);
      span = evolution_.getAddExpr(
          span, evolution_.getMulExpr(step, evolution_.getMinusSCEV(range.high, range.low)));
    }
    return true;
  }

  Nest &nest_;
  ScalarEvolution &evolution_;
  Bounds &bounds_;
  ArrayRef<Node *> accesses_;
  SmallVector<const SCEV *, 4> steps_;
};

bool mayAlias(const Nest &nest, ArrayRef<Node *> first, ArrayRef<Node *> second) {
  const LastingTags tags(nest.source.getBlocks());
  const auto locationOf = [&](const Node *access) -> std::optional<MemoryLocation> {
    const auto *base =
        dyn_cast<SCEVUnknown>(nest.analyses.evolution.getPointerBase(access->index.start));
    if (!base)
      return std::nullopt;
    return MemoryLocation::getBeforeOrAfter(base->getValue(),
                                            tags.of(*cast<Instruction>(access->origin)));
  };
  return any_of(first, [&](const Node *a) {
    return any_of(second, [&](const Node *b) {
      const auto here = locationOf(a);
      const auto there = locationOf(b);
      return !here || !there || !nest.analyses.aliases.isNoAlias(*here, *there);
    });
  });
}

/// From the first byte to just past the last.
Range footprintOf(const Nest &nest, const Bounds &bounds, ArrayRef<Node *> accesses) {
  ScalarEvolution &evolution = nest.analyses.evolution;
  std::optional<Range> all;
  for (const Node *access : accesses) {
    const SCEV *bytes = nest.constant(access->bytes());
    Range range = bounds.rangeOf(
        {evolution.getPtrToIntExpr(access->index.start, bytes->getType()), access->index.terms});
    range.high = evolution.getAddExpr(range.high, bytes);
    all = all ? bounds.hull(*all, range) : range;
  }
  return *all;
}

} // namespace

bool locateAccesses(Nest &nest) {
  constexpr size_t maxAccesses = 64;
  const auto accesses = filter_to_vector(reachedFrom(nest.body), std::mem_fn(&Node::isAccess));
  if (accesses.size() > maxAccesses)
    return false;
  std::vector<Nodes> arrays(nest.arrays);
  for (Node *access : accesses)
    arrays[access->array].push_back(access);
  std::erase_if(arrays, std::mem_fn(&Nodes::empty));

  Bounds bounds(nest);
  for (auto [number, array] : enumerate(arrays)) {
    if (array.front()->isOrdered && !Layout(nest, bounds, array).run())
      return false;
    for (const Nodes &other : ArrayRef(arrays).take_front(number)) {
      if (!(array.front()->isOrdered || other.front()->isOrdered) || !mayAlias(nest, array, other))
        continue;
      const Range first = footprintOf(nest, bounds, array);
      const Range second = footprintOf(nest, bounds, other);
      if (!bounds.require({{first.high, second.low}, {second.high, first.low}}))
        return false;
      nest.guard.fallbackInterleave = 1;
    }
  }
  return true;
}

bool mayMeet(const Node *first, const Node *second) {
  if (first->array != second->array)
    return false;
  const Place &a = *first->place;
  const Place &b = *second->place;
  return a.firstByte < b.firstByte + second->bytes() &&
         b.firstByte < a.firstByte + first->bytes() &&
         none_of(
             zip_equal(a.subscripts, b.subscripts),
             [](const auto &pair) {
               const auto &[x, y] = pair;
               return x.counters.empty() && y.counters.empty() && x.offset != y.offset;
             });
}

std::optional<std::int64_t> distanceOf(const Node *first, const Node *second, const Node *counter) {
  for (const auto &[a, b] : zip_equal(first->place->subscripts, second->place->subscripts))
    if (a.counters.size() == 1 && a.counters == b.counters && a.counters.front().first == counter)
      return (a.offset - b.offset) * a.counters.front().second;
  return std::nullopt;
}

bool allDependences(ArrayRef<Node *> first, ArrayRef<Node *> second,
                    function_ref<bool(const Node *, const Node *)> holds) {
  const Nodes others = statementsIn(second);
  for (const Node *a : statementsIn(first))
    for (const Node *b : others)
      if (a->isAccess() && b->isAccess() && (a->is(Kind::Store) || b->is(Kind::Store)) &&
          mayMeet(a, b) && !holds(a, b))
        return false;
  return true;
}

bool keepInStep(ArrayRef<Node *> first, ArrayRef<Node *> second, const Node *counter) {
  return allDependences(
      first, second, [&](const Node *a, const Node *b) { return distanceOf(a, b, counter) == 0; });
}

} // namespace lanewise::vectorize::nest
