// What the schedules ask of the dependence test.
#include "vectorize/nest/nest.hpp"
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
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
  return a && b && vectorize::areDisjoint(*a, *b, affine_.evolution());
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
