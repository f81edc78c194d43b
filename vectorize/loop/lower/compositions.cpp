// Scans of maps. Each lane composes its map with those of the lanes before it, in log2(width)
// rounds, and applies the result to the tuple that the step starts from. What no iteration changes,
// such as the powers of a filter's matrix, is computed ahead of the loop.
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/algebra.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Recipes scanPart(Step &step, const Recipe *compose, const Maps &maps, unsigned part) {
  Builder &build = step.build;
  const Recipes identity = maps.identity();
  Recipes map;
  for (const auto [coefficient, idle] : zip_equal(compose->operands(), identity)) {
    Recipe *lanes = step.vector(coefficient, part);
    map.push_back(lanes == idle ? idle : withIdleLanes(build, step.active(part), lanes, idle));
  }
  for (unsigned distance = 1; distance < step.width; distance *= 2) {
    const auto sourceOf = [&](unsigned lane) {
      return sourceInRound(lane, distance, compose->bits()).value_or(step.width + lane);
    };
    Recipes earlier;
    for (const auto [lanes, idle] : zip_equal(map, identity))
      earlier.push_back(lanes == idle ? idle : build.shuffle(lanes, idle, step.width, sourceOf));
    map = maps.compose(earlier, map);
  }
  return map;
}

} // namespace

void lowerComposition(Step &step, Recipe *compose) {
  Builder &build = step.build;
  Recipes members(compose->users());
  std::ranges::sort(members, {}, [](const Recipe *member) { return member->details.code; });
  const Maps maps(build, compose->algebra(), members.size(), step.vectorType(compose->type()),
                  compose->details.math);
  const auto lastOf = [&](ArrayRef<Recipe *> vectors) {
    return map_to_vector<4>(vectors, [&](Recipe *vector) { return splatLast(build, vector); });
  };
  const Recipes phis = map_to_vector<4>(members, [&](const Recipe *member) {
    return step.carry(build.splat(step.initial(member), step.width));
  });
  // For each part, the tuple ahead of it, and that after each of its lanes.
  SmallVector<Recipes, 4> carried{phis};
  SmallVector<Recipes, 4> values;
  for (const unsigned part : seq(step.parts)) {
    values.push_back(maps.apply(scanPart(step, compose, maps, part), carried.back()));
    carried.push_back(lastOf(values.back()));
  }
  step.note(compose->algebra() == Algebra::Clamp ? "clamped scan" : "matrix scan", phis.front());
  for (const unsigned index : seq<unsigned>(members.size())) {
    const Recipes own = step.eachPart([&](unsigned part) { return values[part][index]; });
    step.define(members[index], own);
    for (const Recipe *user : members[index]->users())
      if (user->is(Op::Before))
        step.define(user, step.eachPart([&](unsigned part) {
          return shiftIn(build, carried[part][index], own[part]);
        }));
    Recipe *phi = phis[index];
    step.atEnd([&step, &build, phi, own, last = carried.back()[index]] {
      phi->addOperand(step.mayShrink() ? build.splat(step.lastActive(own), step.width) : last);
    });
    step.finishWith(members[index],
                    [&step, &build, phi] { return build.extract(step.after(phi), 0U); });
  }
}

} // namespace lanewise::vectorize
