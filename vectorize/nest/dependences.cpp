// What the schedules ask of the dependence test.
#include "vectorize/nest/nest.hpp"
#include <utility>

using namespace llvm;

namespace lanewise::vectorize::nest {

ArrayRef<Nest::Touch> Nest::touchesOf(const Recipe *statement) const {
  const auto *found = touches_.find(statement->details.origin);
  return statement->is(Op::Loop) ? ArrayRef<Touch>() : found->second;
}

bool Nest::separateArrays() {
  ScalarEvolution &evolution = source.analyses.evolution;
  AliasTest aliases(source.loop, source.analyses.aliases, evolution);
  SmallVector<assume::Apart> apart;
  for (const auto &[store, written] : touches_)
    for (const auto &[other, touches] : touches_)
      for (const Touch &b : touches) {
        const Touch &a = written.front();
        if (!a.writes || a.array == b.array ||
            aliases.areApart(*store, a.reach.address.start, *other, b.reach.address.start))
          continue;
        const auto first = affine_.footprintOf(a.reach.address, a.reach.bytes);
        const auto second = affine_.footprintOf(b.reach.address, b.reach.bytes);
        constexpr size_t maxTests = 64;
        if (!first || !second || apart.size() > maxTests)
          return false;
        if (const assume::Apart fact{*first, *second, false}; !mergeInto(apart, fact, evolution))
          apart.push_back(fact);
      }
  append_range(source.assumptions, apart);
  return true;
}

/// The border of a table lies below or above all that its loops reach.
bool Nest::areDisjoint(const Reach &first, const Reach &second) const {
  const auto a = affine_.footprintOf(first.address, first.bytes);
  const auto b = affine_.footprintOf(second.address, second.bytes);
  const auto isBelow = [&](const Footprint &lower, const Footprint &upper) {
    return lower.highStride->isZero() && upper.lowStride->isZero() &&
           constantOf(affine_.evolution().getMinusSCEV(upper.low, lower.high)).value_or(-1) >= 0;
  };
  return a && b && (isBelow(*a, *b) || isBelow(*b, *a));
}

/// In a triangle, a[i][j] and a[j][i] meet only on the diagonal, and so within one iteration.
bool Nest::areMirrored(const Reach &first, const Reach &second) {
  ScalarEvolution &evolution = affine_.evolution();
  for (const auto &[inner, triangle] : triangles_) {
    const SCEV *down = affine_.stepOf(first.address, triangle.outer);
    const SCEV *along = affine_.stepOf(first.address, inner);
    if (affine_.termsOf(first.address).size() != 2 || affine_.termsOf(second.address).size() != 2 ||
        first.bytes != second.bytes || (down != first.bytes && along != first.bytes) ||
        affine_.stepOf(second.address, triangle.outer) != along ||
        affine_.stepOf(second.address, inner) != down)
      continue;
    // The indices may be the counters moved apart by one.
    const SCEV *gap = evolution.getMinusSCEV(first.address.start, second.address.start);
    for (const std::int64_t shift : {0, 1, -1}) {
      const SCEV *moved = evolution.getConstant(along->getType(), shift, /*isSigned=*/true);
      if (gap != evolution.getMulExpr(moved, evolution.getMinusSCEV(along, down)) ||
          (triangle.least + shift < 0 && triangle.most + shift > 0))
        continue;
      const SCEV *side = evolution.getAddExpr(
          evolution.getUMaxExpr(lengths_.at(inner), lengths_.at(triangle.outer)),
          evolution.getConstant(along->getType(), std::abs(shift)));
      source.assumptions.emplace_back(assume::Holds{
          evolution.getComparePredicate(CmpInst::ICMP_SGE, down == first.bytes ? along : down,
                                        evolution.getMulExpr(side, first.bytes))});
      hasMirrors = true;
      return true;
    }
  }
  return false;
}

/// In a matrix, addresses are compared by their columns, which is what is left of them modulo the
/// pitch.
bool Nest::trails(const Recipe *load, const Recipe *store, const Recipe *columns,
                  std::int64_t bound) {
  ScalarEvolution &evolution = affine_.evolution();
  const Affine &read = touchesOf(load).front().reach.address;
  Affine written = touchesOf(store).front().reach.address;
  const Loop *inner = &sourceOf(columns);
  const std::int64_t bytes = bytesOf(store);
  const SCEV *length = lengths_.at(&source.loop);
  Type *wide = length->getType();
  // A store that stays put, as to the diagonal, counts as that of the last row.
  if (written.stride->isZero()) {
    written.stride = evolution.getConstant(wide, bytes);
    written.start = evolution.getAddExpr(
        written.start, evolution.getMulExpr(evolution.getMinusSCEV(evolution.getOne(wide), length),
                                            written.stride));
  }
  const std::int64_t step = constantOf(written.stride).value_or(0);
  if (std::abs(step) != bytes || !affine_.stepOf(written, inner)->isZero() ||
      bytesOf(load) != bytesOf(store))
    return false;
  // A load that goes down a column stays in the rows above.
  if (read.stride == written.stride) {
    const auto above = affine_.footprintOf(read, bytes);
    const auto own = affine_.footprintOf(written, bytes);
    if (above && own)
      source.assumptions.emplace_back(assume::Apart{*above, *own, false});
    return above && own;
  }
  const SCEV *beyond = evolution.getMinusSCEV(affine_.stepOf(read, inner), written.stride);
  const SCEV *pitch = evolution.getAbsExpr(read.stride->isZero() ? beyond : read.stride, false);
  auto [column, rows] = splitConstant(evolution, evolution.getMinusSCEV(read.start, written.start));
  if (const auto size = constantOf(pitch); size > 0)
    column = mod(column + *size / 2, *size) - *size / 2;
  column = step > 0 ? column : -column;
  if (column + bound * bytes > 0 || affine_.stepOf(read, inner)->isZero())
    return false;
  const auto require = [&](CmpInst::Predicate predicate, const SCEV *left, const SCEV *right) {
    source.assumptions.emplace_back(
        assume::Holds{evolution.getComparePredicate(predicate, left, right)});
  };
  const SCEV *one = evolution.getOne(wide);
  const SCEV *span =
      evolution.getAddExpr(evolution.getMulExpr(length, evolution.getConstant(wide, bytes)),
                           evolution.getConstant(wide, std::max<std::int64_t>(-column, 0)));
  if (pitch->isZero()) {
    // The same row, or one that is clear of it.
    require(CmpInst::ICMP_UGE, evolution.getMinusSCEV(evolution.getAbsExpr(rows, false), one),
            evolution.getMinusSCEV(span, one));
    return true;
  }
  require(CmpInst::ICMP_SGE, pitch, span);
  for (const SCEV *part : {rows, beyond})
    if (const SCEV *size = evolution.getAbsExpr(part, false); size != pitch)
      require(CmpInst::ICMP_EQ, evolution.getURemExpr(size, evolution.getUMaxExpr(pitch, one)),
              evolution.getZero(wide));
  return true;
}

bool Nest::meetsOnlyAtEdge(const Recipe *edge, const Recipe *walk, bool isLow) const {
  const auto footprintOf = [&](const Recipe *access) {
    const Reach &reach = touchesOf(access).front().reach;
    return affine_.footprintOf(reach.address, reach.bytes);
  };
  const auto low = footprintOf(isLow ? edge : walk);
  const auto high = footprintOf(isLow ? walk : edge);
  const auto shared = low && high
                          ? constantOf(affine_.evolution().getMinusSCEV(low->high, high->low))
                          : std::nullopt;
  return shared && std::cmp_less_equal(*shared, bytesOf(walk));
}

std::optional<std::int64_t> Nest::offsetOf(const Recipe *first, const Recipe *second) const {
  const Affine &a = touchesOf(first).front().reach.address;
  const Affine &b = touchesOf(second).front().reach.address;
  const auto movesAlike = [&](const Loop *loop) {
    return affine_.stepOf(a, loop) == affine_.stepOf(b, loop);
  };
  if (arrayOf(first) != arrayOf(second) || !all_of(source.loop.getLoopsInPreorder(), movesAlike))
    return std::nullopt;
  return constantOf(affine_.evolution().getMinusSCEV(b.start, a.start));
}

std::optional<Distance> Nest::test(const Recipe *first, const Recipe *second, const Loop *loop) {
  auto [known, isNew] = distances_.try_emplace(
      {first->details.origin, second->details.origin, loop}, Distance::never());
  std::optional<Distance> &all = known->second;
  for (const Touch &a : touchesOf(first))
    for (const Touch &b : touchesOf(second))
      if (isNew && all && a.array == b.array && (a.writes || b.writes) &&
          !areDisjoint(a.reach, b.reach)) {
        auto distance = distanceIn(loop, a.reach, b.reach, affine_, source.assumptions);
        if (!distance && loop && areMirrored(a.reach, b.reach) &&
            !affine_.stepOf(a.reach.address, loop)->isZero())
          distance = Distance{0, 0};
        if (!distance || all->isEmpty())
          all = distance;
        else if (!distance->isEmpty())
          all = {std::min(all->low, distance->low), std::max(all->high, distance->high)};
      }
  return all;
}

bool Nest::mayMeet(const Recipe *first, const Recipe *second) {
  const auto distance = test(first, second, nullptr);
  return !distance || !distance->isEmpty();
}

std::optional<std::int64_t> Nest::distanceOf(const Recipe *first, const Recipe *second,
                                             const Recipe *loop) {
  const auto distance = test(first, second, &sourceOf(loop));
  return distance && distance->low == distance->high ? std::optional(distance->low) : std::nullopt;
}

bool Nest::allDependences(Statements first, Statements second,
                          function_ref<bool(const Recipe *, const Recipe *)> holds) {
  const Recipes others = statementsIn(second);
  return all_of(statementsIn(first), [&](const Recipe *a) {
    return all_of(others, [&](const Recipe *b) { return !mayMeet(a, b) || holds(a, b); });
  });
}

bool Nest::keepInStep(Statements first, Statements second, const Recipe *loop) {
  return allDependences(
      first, second, [&](const Recipe *a, const Recipe *b) { return distanceOf(a, b, loop) == 0; });
}

} // namespace lanewise::vectorize::nest
