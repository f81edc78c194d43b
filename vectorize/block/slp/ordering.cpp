// Packs, runs of loads and existing vectors are the nodes of a search for lane orders. Each operand
// of a pack is an edge. Only packs can turn, and any order of their slots is correct.
#include "vectorize/block/slp/ordering.hpp"

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/block/lanes/lane_order.hpp"

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

/// Describes the pack graph to the search for lane orders.
class OrderProblem {
public:
  OrderProblem(PackGraph &graph, Workspace &work) : work_(work) {
    for (const Pack &pack : graph.packs) {
      nodes_[&pack] = problem_.nodes.size();
      problem_.nodes.push_back({static_cast<unsigned>(pack.slots.size()), pack.isPinned});
      for (auto [lane, slot] : enumerate(pack.slots))
        lanes_[{&pack, slot.scalar}] = lane;
    }
    for (const Pack &pack : graph.packs)
      for (const unsigned operand : seq(pack.operandCount()))
        addEdge(pack, pack.operand(operand));
  }

  const OrderGraph &problem() const { return problem_; }

private:
  int pinned(const void *origin, std::int64_t offset, unsigned width = maxLanes) {
    const auto [found, isNew] = pinned_.try_emplace({origin, offset}, problem_.nodes.size());
    if (isNew)
      problem_.nodes.push_back({width, true});
    return found->second;
  }

  void addEdge(const Pack &user, ArrayRef<Input> lanes) {
    OrderGraph::Edge edge{.user = nodes_[&user], .picks = Picks(lanes.size())};
    if (user.kind == Pack::Kind::PairSum)
      edge.user = pinned(&user, 0, lanes.size());
    // The loads of a run count as one vector that starts at the first of them.
    SmallDenseMap<unsigned, std::pair<std::int64_t, const Value *>> starts;
    const auto loadOf = [](const Input &input) {
      return input.scalar && !input.pack && isLaneAccess(input.scalar)
                 ? cast<Instruction>(input.scalar)
                 : nullptr;
    };
    for (const Input &input : lanes)
      if (const Instruction *load = loadOf(input)) {
        const std::pair here(work_.memory.addressOf(*load).offset, input.scalar);
        auto &start = starts.try_emplace(work_.memory.runOf(*load), here).first->second;
        start = here.first < start.first ? here : start;
      }
    for (auto [input, pick] : zip_equal(lanes, edge.picks)) {
      if (!input.scalar)
        continue;
      edge.laneBits =
          input.pack && input.pack->narrowBits && !input.scalar->getType()->isIntegerTy(1)
              ? input.pack->narrowBits
              : input.scalar->getType()->getScalarSizeInBits();
      if (input.pack) {
        pick = {static_cast<int>(nodes_[input.pack]), lanes_[{input.pack, input.scalar}]};
      } else if (const Instruction *load = loadOf(input)) {
        const auto [start, first] = starts[work_.memory.runOf(*load)];
        const std::int64_t lane = (work_.memory.addressOf(*load).offset - start) / bytesOf(*load);
        pick = {pinned(first, lane / maxLanes), static_cast<int>(lane % maxLanes)};
      } else if (const Lane from = trace({input.scalar}); from.isOfVector()) {
        pick = {pinned(from.value, -1), from.index};
      }
    }
    if (const Instruction *main = user.state.main())
      edge.frequency = work_.draft.frequencyOf(*main->getParent());
    if (!all_of(edge.picks, std::mem_fn(&Pick::isFree)))
      problem_.edges.push_back(std::move(edge));
  }

  Workspace &work_;
  OrderGraph problem_;
  DenseMap<const Pack *, unsigned> nodes_;
  DenseMap<std::pair<const Pack *, const Value *>, int> lanes_;
  DenseMap<std::pair<const void *, std::int64_t>, int> pinned_;
};

} // namespace

void orderLanes(PackGraph &graph, Workspace &work) {
  constexpr long budgetPerSlot = 64;
  long budget = 0;
  for (const Pack &pack : graph.packs)
    budget += budgetPerSlot * pack.slots.size();
  const std::vector<Places> orders =
      chooseOrders(OrderProblem(graph, work).problem(), work.draft.target(), budget);
  for (auto [pack, places] : zip(graph.packs, orders)) {
    const SmallVector<Slot, 8> slots = pack.slots;
    for (auto [slot, place] : zip_equal(slots, places))
      pack.slots[place] = slot;
  }
}

} // namespace lanewise::vectorize::slp
