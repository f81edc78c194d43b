// Chooses the innermost loop of a band, so that neighbouring lanes use neighbouring elements.
//
//     for c, for r                  for r, for c
//       b[r][c] = a[r][c]             b[r][c] = a[r][c]
//
// If no order does that for all accesses, a second loop is jammed into the innermost. The loop
// vectorizer then finds neighbouring elements in each lane, and transposes them in registers.
//
//     for r, for c                  for tiles of r, for c by 4, for r
//       b[c][r] = a[r][c]             b[c..c + 3][r] = a[r][c..c + 3]
//
// A loop may move inwards if no dependence then points backwards.
#include "vectorize/nest/schedules.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// An innermost loop that is shorter is mostly the work of starting it.
constexpr unsigned leastLanes = 7;

unsigned costWithLanes(const Recipe *loop, ArrayRef<Recipe *> accesses) {
  unsigned cost = 0;
  for (const Recipe *access : accesses)
    if (strideOf(access, loop) == Stride::Other)
      cost += access->is(Op::Store) ? 2 : 1;
  return cost;
}

/// Each dependence that the loop has a part in must be carried by one of the loops that it passes,
/// in the same direction. One that the loop carried alone would leave it serial.
bool mayBeInnermost(Nest &nest, const Band &band, const Recipe *loop) {
  const ArrayRef<Recipe *> passed(find(band.loops, loop) + 1, band.loops.end());
  return nest.allDependences(band.body, band.body, [&](const Recipe *first, const Recipe *second) {
    const auto own = nest.distanceOf(first, second, loop);
    if (!own || *own == 0)
      return own.has_value();
    for (const Recipe *other : passed)
      if (const auto distance = nest.distanceOf(first, second, other); distance != 0)
        return distance && (*distance > 0) == (*own > 0);
    return false;
  });
}

Schedule transpose(Nest &nest, const Band &band, Recipe *lanes, ArrayRef<Recipe *> accesses) {
  constexpr size_t maxJammed = 512;
  for (Recipe *across : reverse(band.loops)) {
    const unsigned columns = columnsFor(lanes, across, accesses);
    if (columns == 0 || isShorterThan(lanes, columns) ||
        columns * reachedFrom(band.body).size() > maxJammed || !nest.isParallel(lanes, band.body) ||
        !nest.isParallel(across, band.body))
      continue;
    return [=](Writer &out) {
      out.needs(lanes, leastLanes);
      out[lanes].techniques = {"unroll and jam", "cache tiles"};
      out[lanes].interleave = 1;
      out[lanes].goesAcrossRows = true;
      out[across].staysScalar = true;
      out[across].jammed = columns;
      // The lines of this many rows stay in the first cache until all their columns are done.
      constexpr unsigned tileRows = 128;
      out.repeat(band.without({lanes, across}), [&] {
        out.tile(lanes, tileRows,
                 [&] { out.repeat({across, lanes}, [&] { out.write(band.body); }); });
      });
    };
  }
  return nullptr;
}

/// Appends to `region` a copy of the statements, with all that they use.
void copyInto(Plan &plan, Recipe *region, Statements body) {
  MapVector<Recipe *, Recipe *> copies;
  for (Recipe *recipe : reachedFrom(body))
    if (!recipe->is(Op::LiveIn))
      copies[recipe] =
          plan.create(recipe->op(), recipe->type(), recipe->operands(), recipe->details);
  for (const auto &[recipe, copy] : copies)
    for (const auto [position, operand] : enumerate(recipe->operands()))
      if (Recipe *copied = copies.lookup(operand))
        copy->setOperand(position, copied);
  for (Recipe *statement : body) {
    copies[statement]->moveTo(region);
    for (Recipe *inner : recipesIn(statement))
      if (Recipe *copy = copies.lookup(inner))
        copy->moveTo(copies[inner->parent()]);
  }
}

} // namespace

unsigned columnsFor(const Recipe *lanes, const Recipe *along, ArrayRef<Recipe *> work) {
  unsigned columns = 0;
  for (const Recipe *access : make_filter_range(work, isAccess)) {
    if (strideOf(access, lanes) != Stride::Other)
      continue;
    if (strideOf(access, along) != Stride::Unit)
      return 0;
    columns = std::max({columns, 4U, TargetDescription::blockBits / 8 / bytesOf(access)});
  }
  return isShorterThan(along, columns) ? 0 : columns;
}

void Band::request(Writer &out, const Recipe *lanes) const {
  for (const Recipe *loop : concat<Recipe *const>(statementsIn(body, Op::Loop), loops))
    out[loop].staysScalar = loop != lanes;
  out[lanes].isRequested = true;
  out[lanes].isIndependent = out.nest.hasMirrors;
  if (hasMovedSum || lanes != loops.back())
    out[lanes].techniques.push_back("interchange");
}

Schedule interchange(Nest &nest, const Band &band) {
  if (!statementsIn(band.body, Op::Loop).empty() || !band.isRectangular())
    return nullptr;
  const Recipes accesses = accessesIn(band.body);
  Recipe *lanes = band.loops.back();
  for (Recipe *loop : reverse(band.loops)) {
    if (costWithLanes(loop, accesses) >= costWithLanes(lanes, accesses) || isShorterThan(loop, 4))
      continue;
    if (mayBeInnermost(nest, band, loop))
      lanes = loop;
    else
      nest.isHeldBack = true;
  }
  if (Schedule transposed = transpose(nest, band, lanes, accesses))
    return transposed;
  if (lanes == band.loops.back())
    return nullptr;
  return [=](Writer &out) {
    out.needs(lanes, leastLanes);
    out[lanes].techniques.push_back("interchange");
    out.repeat(band.without(lanes), [&] { out.repeat(lanes, [&] { out.write(band.body); }); });
  };
}

std::optional<Band> withSumsInside(Nest &nest, const Band &band) {
  const Recipes stores = statementsIn(band.body, Op::Store);
  const auto accumulates = [&](const Recipe *loop) {
    return all_of(stores, [&](Recipe *store) { return strideOf(store, loop) == Stride::None; });
  };
  // All the loops that are passed must be parallel, and the others keep their order.
  Band moved{.hasMovedSum = true};
  Recipes sums;
  bool passes = false;
  for (Recipe *loop : band.loops) {
    if (!accumulates(loop) && !sums.empty() && !nest.isParallel(loop, band.body))
      return std::nullopt;
    passes |= !accumulates(loop) && !sums.empty();
    (accumulates(loop) ? sums : moved.loops).push_back(loop);
  }
  const auto staysInRange = [&](const Recipe *loop) {
    return none_of(sums, [&](const Recipe *sum) { return rangeFollows(loop, sum); });
  };
  // What the inner loops do not change would be computed again for each of their steps.
  if (!passes || !all_of(moved.loops, staysInRange) || any_of(reachedFrom(band.body), isCostly))
    return std::nullopt;

  Plan &plan = nest.source.plan;
  Recipe *outside = plan.create(Op::If, plan.root()->type());
  Recipe *inside = outside;
  for (Recipe *&sum : sums) {
    sum = plan.create(Op::Loop, sum->type(), sum->operands(), sum->details);
    sum->moveTo(std::exchange(inside, sum));
  }
  copyInto(plan, inside, band.body);
  nest.promote(outside);
  moved.body = statementsOf(outside);
  return none_of(statementsIn(sums.front()), isAccess) ? std::optional(moved) : std::nullopt;
}

} // namespace lanewise::vectorize::nest
