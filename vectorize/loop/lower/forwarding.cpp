// A load of what an earlier iteration stored, from the stored vectors themselves.
//
//     y[i + 4] = x[i] + y[i] / 2;        last = x[i...] + last / 2;  store y + i + 4, last
//
// Through memory, the load would wait for the store, and far longer if it spans two of them. The
// first step's vectors are loaded ahead of the stage. They exist, since each lies between elements
// that this step touches.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/reshape/reshape.hpp"

#include <numeric>

using namespace llvm;

namespace lanewise::vectorize {

bool isForwarded(const Access &load, unsigned width) {
  constexpr unsigned maxRegisters = 8;
  return load.forwarding && load.forwarding->distance <= maxRegisters * width;
}

/// The dependence keeps a step short, so counting it could take most of its time. After a whole
/// number of turns, the carried vectors are also back in their registers without being moved.
unsigned copiesOfStep(const LoopPlan &source, const Stage &stage) {
  constexpr size_t lightBody = 16;
  if (!source.obstacle || !source.serialCycles.empty() || source.body->body().size() > lightBody)
    return 1;
  for (const Access &access : make_second_range(source.accesses))
    if (isForwarded(access, stage.width)) {
      const unsigned held = divideCeil(access.forwarding->distance, stage.width);
      constexpr unsigned fewest = 4;
      return alignTo(fewest, held / std::gcd(held, stage.parts));
    }
  return 1;
}

bool lowerForwarded(Step &step, Recipe *load) {
  const Access &access = step.source.accessOf(load);
  if (step.isMasked || !isForwarded(access, step.width))
    return false;
  Builder &build = step.build;
  const int width = step.width;
  const int distance = access.forwarding->distance;
  const int held = divideCeil(distance, width);
  const std::int64_t stride = strideOf(access);

  // As if earlier steps had stored them, oldest first.
  const Recipes phis = map_to_vector<4>(seq(held), [&](int vector) {
    return step.carry(build.ahead(step.loop(), [&] {
      const int wanted = distance - (held - vector) * width;
      const int first = std::max(wanted, 0);
      Recipe *address =
          build.offset(inductionAt(step.lowered, load->operand(0), step.firstIteration()),
                       build.index(stride * (stride > 0 ? first : first + width - 1)));
      Recipe *elements = build.load(step.vectorType(load->type()), address, nullptr, load->details);
      return build.shuffle(elements, nullptr, width, [&](int lane) {
        const int element = std::max(wanted + lane - first, 0);
        return stride > 0 ? element : width - 1 - element;
      });
    }));
  });
  const auto stored = [&step, phis, value = access.forwarding->store](unsigned vector) {
    return vector < phis.size() ? phis[vector]
                                : step.vector(value->operand(1), vector - phis.size());
  };
  const int skipped = held * width - distance;
  step.define(load, step.eachPart([&](unsigned part) {
    Recipe *low = stored(part);
    return skipped == 0 ? low : build.shuffle(low, stored(part + 1), width, [&](int lane) {
      return skipped + lane;
    });
  }));
  step.atEnd([&step, phis, stored] {
    for (const auto [vector, phi] : enumerate(phis))
      phi->addOperand(stored(vector + step.parts));
  });
  step.note(technique::forwarded, phis.front());
  return true;
}

} // namespace lanewise::vectorize
