#include "vectorize/loop/lower/planes.hpp"

#include "vectorize/loop/lower/techniques.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

unsigned rowOf(const Step &step, unsigned lane, bool descends) {
  return descends ? step.width - 1 - lane : lane;
}

/// Long rows are first thinned out to every other element, which half of the fields share.
Recipe *planeOf(Step &step, Recipe *rows, ArrayRef<int> positions, unsigned field, bool descends) {
  const unsigned count = positions.size() / step.width;
  const auto picked = [&](auto elementOf) {
    return pickLanes(step, rows, map_to_vector<64>(seq(step.width), [&](unsigned lane) {
                       return positions[elementOf(lane)];
                     }));
  };
  if (count % 2 != 0 || count == 2 || !permutesRegisters(step, rows->bits()) ||
      rows->bits() * positions.size() <= 2 * size_t{step.target.vectorBits})
    return picked([&](unsigned lane) { return rowOf(step, lane, descends) * count + field; });
  Recipes halves;
  for (unsigned start = 0; start < positions.size(); start += 2 * step.width)
    halves.push_back(picked([&](unsigned lane) { return start + 2 * lane + field % 2; }));
  return planeOf(step, step.build.concat(halves), to_vector<64>(seq<int>(positions.size() / 2)),
                 field / 2, descends);
}

Recipe *interleaved(Step &step, ArrayRef<Recipe *> planes) {
  Builder &build = step.build;
  const unsigned width = step.width;
  const unsigned count = planes.size();
  const auto positionAt = [&](unsigned element) -> int {
    return element % count * width + element / count;
  };
  if (count == 1 || !permutesRegisters(step, planes.front()->bits()))
    return build.shuffle(build.concat(planes), nullptr, width * count, positionAt);
  Recipes vectors;
  if (count % 2 == 0) {
    std::array<Recipes, 2> halves;
    for (auto [index, plane] : enumerate(planes))
      halves[index % 2].push_back(plane);
    Recipe *even = interleaved(step, halves[0]);
    Recipe *odd = interleaved(step, halves[1]);
    for (unsigned index = 0; index < count; ++index) {
      const unsigned start = index / 2 * width;
      vectors.push_back(build.shuffle(
          build.slice(even, start, width), build.slice(odd, start, width), width,
          [&](int lane) { return lane % 2 * width + (index % 2 * width + lane) / 2; }));
    }
    return build.concat(vectors);
  }
  for (unsigned index = 0; index < count; ++index)
    vectors.push_back(
        pickLanes(step, build.concat(planes),
                  map_to_vector<64>(seq(index * width, (index + 1) * width), positionAt)));
  return build.concat(vectors);
}

} // namespace

bool permutesRegisters(const Step &step, unsigned laneBits) {
  return step.target.maskRegisters && step.target.permutes(laneBits);
}

Recipe *pickLanes(Step &step, Recipe *whole, ArrayRef<int> positions) {
  Builder &build = step.build;
  const auto [lowest, highest] = std::ranges::minmax(positions);
  const unsigned width = positions.size();
  const unsigned first = lowest / width;
  if (!permutesRegisters(step, whole->bits()) && (!step.keepsRows || highest / width > first + 1))
    return build.shuffle(whole, nullptr, positions);
  // Each shuffle takes lanes from one more vector.
  Recipe *picked = build.slice(whole, first * width, width);
  for (unsigned next = first + 1; next == first + 1 || next <= highest / width; ++next)
    picked = build.shuffle(picked, build.slice(whole, next * width, width), width,
                           [&](unsigned lane) -> int {
                             const unsigned vector = positions[lane] / width;
                             if (vector >= next)
                               return vector == next ? width + positions[lane] % width : -1;
                             return next == first + 1 ? positions[lane] % width : lane;
                           });
  return picked;
}

Recipes splitRows(Step &step, ArrayRef<Recipe *> fields, unsigned part, Recipe *whole,
                  ArrayRef<int> positions, bool descends) {
  const auto inOrder = to_vector<64>(seq<int>(whole->width()));
  if (positions.empty())
    positions = inOrder;
  const unsigned count = positions.size() / step.width;
  Recipes planes;
  for (const auto [index, field] : enumerate(fields)) {
    if (!field)
      continue;
    Step::Rows rows{whole, {}};
    for (unsigned lane = 0; lane < step.width; ++lane)
      rows.positions.push_back(positions[rowOf(step, lane, descends) * count + index]);
    step.defineRows(field, part, std::move(rows));
    planes.push_back(planeOf(step, whole, positions, index, descends));
  }
  return planes;
}

Recipe *joinPlanes(Step &step, ArrayRef<Recipe *> stores, unsigned part, bool descends) {
  const Recipe *some = *find_if(stores, std::identity());
  return interleaved(step, map_to_vector<4>(stores, [&](Recipe *store) {
                       if (!store)
                         return step.build.poison(step.vectorType(some->data()->type()));
                       Recipe *plane = step.vector(store->operand(1), part);
                       return descends ? step.build.reversed(plane) : plane;
                     }));
}

bool computesRows(const Step &step, ArrayRef<Recipe *> stores) {
  return step.keepsRows && stores.front() && count_if(stores, std::identity()) > 1;
}

Recipes rowsToStore(Step &step, ArrayRef<Recipe *> stores, unsigned part, Recipe *lanes,
                    bool descends) {
  if (computesRows(step, stores))
    return computeRows(
        step,
        map_to_vector<4>(stores, [](Recipe *store) { return store ? store->operand(1) : nullptr; }),
        part, lanes, descends);
  Recipe *whole = joinPlanes(step, stores, part, descends);
  return map_to_vector<4>(seq<unsigned>(stores.size()), [&](unsigned index) {
    return step.build.slice(whole, index * step.width, step.width);
  });
}

} // namespace lanewise::vectorize
