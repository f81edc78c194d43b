// An operand is a list of scalars, and need not match any one pack. Its repeated scalars are packed
// once, those that some pack has already are taken from there, and the rest may make several packs.
// Emission joins the pieces with shuffles.
#include "vectorize/block/slp/packing.hpp"

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/block/slp/bundle.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <algorithm>
#include <utility>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::slp {
namespace {

/// The budget of one graph, in slots. What lies beyond it is gathered from scalars.
constexpr size_t maxSlots = 4096;

bool forgetsNanBits(const Pack &user) {
  if (user.kind != Pack::Kind::Operation)
    return false;
  const Instruction *main = user.state.main();
  const bool isArithmetic = isa<BinaryOperator, FCmpInst>(main) || isMultiplyAdd(main);
  return isArithmetic && (!user.blendsCopies || none_of(user.slots, [](const Slot &slot) {
           return slot.form == Slot::Form::Copy;
         }));
}

class Packer {
public:
  Packer(PackGraph &graph, const Strategy &strategy, Workspace &work)
      : graph_(graph), strategy_(strategy), work_(work), likeness_(work.memory, graph) {}

  Choices run() {
    for (Pack &sink : graph_.packs) {
      enqueue(sink);
      poolSize_ += sink.slots.size();
    }
    for (size_t slots = 0; !demands_.empty() && slots < maxSlots && work_.budget > 0;) {
      std::ranges::pop_heap(demands_, std::less<>());
      const Demand demand = demands_.pop_back_val();
      slots += demand.user->slots.size() / demand.user->operandCount();
      meet(*demand.user, demand.operand);
    }
    return choices_;
  }

private:
  /// The operand with the most distinct scalars goes first, so that a smaller one cannot split its
  /// pack by taking part of it.
  struct Demand {
    size_t scalars;
    long age;
    Pack *user;
    unsigned operand;

    bool operator<(const Demand &other) const {
      return std::tie(scalars, age) < std::tie(other.scalars, other.age);
    }
  };

  static SmallSetVector<Value *, 16> unpacked(ArrayRef<Input> lanes) {
    SmallSetVector<Value *, 16> scalars;
    for (const Input &input : lanes)
      if (input.scalar && !input.pack && !isa<Constant>(input.scalar))
        scalars.insert(input.scalar);
    return scalars;
  }

  void enqueue(Pack &user) {
    for (const unsigned operand : seq(user.operandCount())) {
      demands_.push_back({unpacked(user.operand(operand)).size(), --age_, &user, operand});
      std::ranges::push_heap(demands_, std::less<>());
    }
  }

  /// Fills an operand's scalars up with like ones that other operands wait for. In a butterfly,
  /// each side has half of one stage.
  void pool(SmallSetVector<Value *, 16> &scalars) {
    const auto kindOf = [](const Value *scalar) {
      return std::pair(isLanewise(scalar) ? familyOf(scalar) : 0, scalar->getType());
    };
    if (scalars.empty() || (choices_.pools && !strategy_.pools))
      return;
    const auto kind = kindOf(scalars.front());
    if (kind.first == 0 || any_of(scalars, [&](Value *scalar) { return kindOf(scalar) != kind; }))
      return;
    constexpr size_t maxDemands = 16;
    for (const Demand &other : ArrayRef(demands_).take_front(maxDemands)) {
      auto more = unpacked(other.user->operand(other.operand));
      work_.budget -= more.size();
      more.remove_if([&](Value *scalar) {
        return kindOf(scalar) != kind || scalars.contains(scalar) || graph_.owners.contains(scalar);
      });
      if (more.empty() || scalars.size() + more.size() > std::min<size_t>(poolSize_, maxLanes))
        continue;
      choices_.pools = true;
      if (strategy_.pools)
        scalars.insert_range(more);
    }
  }

  void meet(Pack &user, unsigned operand) {
    constexpr unsigned maxPacks = 4;
    constexpr long laneCost = 4;
    const unsigned width = user.operand(operand).size();
    const auto link = [&](auto packOf) {
      for (const unsigned lane : seq(width))
        if (Input &input = user.input(operand, lane); input.scalar && !input.pack)
          input.pack = packOf(input.scalar);
    };
    link([&](const Value *scalar) { return graph_.owners.lookup(scalar); });
    for (unsigned count = 0; count < maxPacks; ++count) {
      const Inputs lanes = user.operand(operand);
      auto scalars = unpacked(lanes);
      const size_t own = scalars.size();
      if (count == 0)
        pool(scalars);
      work_.budget -= laneCost * scalars.size();
      std::optional<Pack> found =
          scalars.size() < 2
              ? std::nullopt
              : bundle(scalars.getArrayRef(), {forgetsNanBits(user), work_.vectorMath}, likeness_,
                       work_.ranges, work_.draft);
      if (!found)
        return;
      Pack &pack = graph_.packs.emplace_back(std::move(*found));
      sumPairs(pack);
      SmallPtrSet<const Value *, 16> members;
      for (const Slot &slot : pack.slots) {
        members.insert(slot.scalar);
        if (slot.replacesScalar())
          graph_.owners[slot.scalar] = &pack;
      }
      link([&](const Value *scalar) { return members.contains(scalar) ? &pack : nullptr; });
      if (scalars.size() == own)
        leaveGaps(pack, user.operand(operand));
      enqueue(pack);
    }
  }

  void leaveGaps(Pack &pack, ArrayRef<Input> lanes) {
    const auto isMember = [&](const Input &input) { return input.pack == &pack; };
    const size_t count = pack.slots.size();
    if (std::cmp_not_equal(count_if(lanes, isMember), count) ||
        all_of(lanes.take_front(count), isMember))
      return;
    if (2 * count <= lanes.size()) {
      choices_.gaps = true;
      if (!strategy_.leavesGaps)
        return;
    }
    const Slot unused{.inputs = SmallVector<Input, 3>(pack.slots.front().inputs.size())};
    for (auto [lane, input] : enumerate(lanes))
      if (!isMember(input))
        pack.slots.insert(pack.slots.begin() + lane, unused);
  }

  /// The offset of the load that a factor widens, to put neighbouring products in memory's order.
  std::optional<Address> originOf(Value *factor) const {
    Instruction *load = nullptr;
    if (match(factor, m_ZExtOrSExt(m_Instruction(load))) && isLaneAccess(load))
      return work_.memory.addressOf(*load);
    return std::nullopt;
  }

  void sumPairs(Pack &pack) {
    if (!pack.is(Instruction::Add) || pack.state.alternate())
      return;
    SmallVector<Likeness::Pair, 16> products;
    for (const Slot &slot : pack.slots)
      for (const Input &input : slot.inputs) {
        const auto factors = shortFactors(input.scalar, work_.ranges);
        if (!factors)
          return;
        products.push_back({factors->first, factors->second, true});
      }
    choices_.pairs = true;
    if (!strategy_.sumsPairs)
      return;
    likeness_.orient(products);
    pack.kind = Pack::Kind::PairSum;
    pack.isPinned = true;
    for (auto [index, slot] : enumerate(pack.slots)) {
      Likeness::Pair even = products[2 * index];
      Likeness::Pair odd = products[2 * index + 1];
      if (const auto first = originOf(even.left), second = originOf(odd.left);
          first && second && first->stream == second->stream && first->offset > second->offset)
        std::swap(even, odd);
      slot.inputs = {{even.left}, {even.right}, {odd.left}, {odd.right}};
    }
  }

  PackGraph &graph_;
  const Strategy &strategy_;
  Workspace &work_;
  Likeness likeness_;
  /// A heap.
  SmallVector<Demand, 16> demands_;
  size_t poolSize_ = 0;
  long age_ = 0;
  Choices choices_;
};

} // namespace

Pack &addSink(PackGraph &graph, ArrayRef<Value *> scalars, bool isPinned) {
  Pack &sink = graph.packs.emplace_back(Pack{.kind = Pack::Kind::Sink, .isPinned = isPinned});
  for (Value *scalar : scalars)
    sink.slots.push_back({.inputs = {{scalar}}});
  return sink;
}

Choices grow(PackGraph &graph, const Strategy &strategy, Workspace &work) {
  return Packer(graph, strategy, work).run();
}

std::optional<std::pair<Value *, Value *>> shortFactors(Value *product, Ranges &ranges) {
  Value *left = nullptr;
  Value *right = nullptr;
  const APInt *shift = nullptr;
  if (!product->getType()->isIntegerTy(32) || isa<Constant>(product))
    return std::nullopt;
  if (match(product, m_Shl(m_Value(left), m_APInt(shift))) && shift->ult(15)) {
    right = ConstantInt::get(product->getType(), 1U << shift->getZExtValue());
  } else if (!match(product, m_Mul(m_Value(left), m_Value(right)))) {
    left = product;
    right = ConstantInt::get(product->getType(), 1);
    if (!isa<ZExtInst, SExtInst>(product))
      return std::nullopt;
  }
  if (!ranges.fitsSigned(left, 16) || !ranges.fitsSigned(right, 16))
    return std::nullopt;
  return std::pair(left, right);
}

} // namespace lanewise::vectorize::slp
