#include "vectorize/block/slp/pack.hpp"

#include <llvm/ADT/SmallPtrSet.h>

using namespace llvm;

namespace lanewise::vectorize::slp {

unsigned Pack::operandCount() const {
  return kind == Kind::PairSum ? 2 : slots.front().inputs.size();
}

Inputs Pack::operand(unsigned index) const {
  Inputs lanes;
  for (const Slot &slot : slots) {
    lanes.push_back(slot.inputs[index]);
    if (kind == Kind::PairSum)
      lanes.push_back(slot.inputs[2 + index]);
  }
  return lanes;
}

Input &Pack::input(unsigned index, unsigned lane) {
  return kind == Kind::PairSum ? slots[lane / 2].inputs[2 * (lane % 2) + index]
                               : slots[lane].inputs[index];
}

std::vector<Pack *> scheduleOf(PackGraph &graph) {
  std::vector<Pack *> schedule;
  SmallPtrSet<const Pack *, 32> seen;
  // A pack, and whether its operands have been visited.
  SmallVector<std::pair<Pack *, bool>, 32> stack;
  SmallVector<Pack *> roots;
  for (Pack &pack : graph.packs)
    if (pack.kind == Pack::Kind::Sink)
      roots.push_back(&pack);
  const auto pushOperands = [&](const Pack &pack) {
    for (const Slot &slot : pack.slots)
      for (const Input &input : slot.inputs)
        if (input.pack && !input.pack->isCut && !seen.contains(input.pack) &&
            (stack.empty() || stack.back().first != input.pack))
          stack.emplace_back(input.pack, false);
  };
  for (size_t next = 0; next < roots.size(); ++next) {
    pushOperands(*roots[next]);
    while (!stack.empty()) {
      const auto [pack, isReady] = stack.pop_back_val();
      if (isReady) {
        schedule.push_back(pack);
      } else if (seen.insert(pack).second) {
        stack.emplace_back(pack, true);
        if (pack->kind == Pack::Kind::Phi)
          roots.push_back(pack);
        else
          pushOperands(*pack);
      }
    }
  }
  return schedule;
}

} // namespace lanewise::vectorize::slp
