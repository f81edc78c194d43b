// Lane-wise operations give the same lanes in any order, so each may have the order in which its
// operands come cheapest, until a result needs its own:
//
//     trunc(zext(a) * k >> 8)        pack(unpackLow(a, 0) * k >> 8, unpackHigh(a, 0) * k >> 8)
//
// Registers are built on demand, from the results back, and the router moves the bytes between
// them.
#include "vectorize/block/bytes/layout.hpp"

#include "vectorize/block/bytes/router.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>

#include <llvm/ADT/SmallVectorExtras.h>
#include <map>

using namespace llvm;

namespace lanewise::vectorize::bytes {
namespace {

/// A lane of a computed source. Its index counts lanes.
using Slot = Byte;
using Slots = std::vector<Slot>;

int registerFor(int bytes, const TargetDescription &target) {
  return std::clamp<int>(bit_ceil<unsigned>(bytes), blockBytes, target.vectorBits / 8);
}

/// The longest step from one lane's bytes to the next lane's, of those that divide a block.
int recordBytesOf(const Formula &formula) {
  int most = 1;
  for (const Source &source : formula.sources)
    for (const ByteMap &operand : source.operands)
      if (const int next = source.operation.laneBytes;
          next < source.size && operand[0].hasSource() && operand[0].source == operand[next].source)
        if (const int step = operand[next].index - operand[0].index;
            step > most && blockBytes % step == 0)
          most = step;
  return most;
}

bool mixesLikeOperations(const ByteMap &map, const Formula &formula) {
  SmallVector<int, 8> met;
  for (const Byte &byte : ArrayRef(map).take_front(64))
    if (byte.hasSource() && formula.sources[byte.source].kind == Source::Kind::Computed &&
        !is_contained(met, byte.source)) {
      if (any_of(met, [&](int other) {
            return formula.sources[other].operation == formula.sources[byte.source].operation;
          }))
        return true;
      met.push_back(byte.source);
    }
  return false;
}

class Planner {
public:
  Planner(const Formula &formula, Network &network, Order order, int baseBytes, const Loop *loop,
          const TargetDescription &target, double limit)
      : formula_(formula), network_(network), router_(network, formula, target), order_(order),
        baseBytes_(order == Order::Packed ? recordBytesOf(formula) : baseBytes), loop_(loop),
        target_(target), limit_(limit) {}

  bool hasGivenUp() const { return network_.paid() > limit_; }

  int make(const ByteMap &wanted) {
    if (hasGivenUp())
      return 0;
    if (const auto known = made_.find(wanted); known != made_.end())
      return known->second;
    const ByteMap located = locate(wanted);
    return made_[wanted] = hasGivenUp() ? 0 : network_.pay(router_.route(located));
  }

private:
  bool isInvariant(const Value *value) const { return loop_ && loop_->isLoopInvariant(value); }

  /// Which register of a computed source has the lane, and where.
  std::pair<int, int> placeOf(const Source &source, int lane) const {
    const int size = registerFor(source.size, target_);
    const int laneBytes = source.operation.laneBytes;
    const int lanes = size / laneBytes;
    if (order_ == Order::Packed && baseBytes_ > laneBytes && source.size % size == 0) {
      const int inBlock = blockBytes / baseBytes_;
      const int records = size / baseBytes_;
      const int own = lane % lanes;
      return {lane / lanes, own % records / inBlock * (blockBytes / laneBytes) +
                                own / records * inBlock + own % inBlock};
    }
    const int base = std::max(baseBytes_, size * laneBytes / source.size);
    const int ratio = laneBytes / base;
    if (order_ == Order::Natural || order_ == Order::Packed || ratio <= 1 ||
        source.size % (ratio * size) != 0)
      return {lane / lanes, lane % lanes};
    const int first = lane / (ratio * lanes) * ratio;
    lane %= ratio * lanes;
    if (order_ == Order::Alternate)
      return {first + lane % ratio, lane / ratio};
    const int inBlock = blockBytes / laneBytes;
    return {first + lane / inBlock % ratio, lane / (ratio * inBlock) * inBlock + lane % inBlock};
  }

  int registerOf(int number, int part) {
    if (const auto known = registers_.find({number, part}); known != registers_.end())
      return known->second;
    const Source &source = formula_.sources[number];
    Slots slots(registerFor(source.size, target_) / source.operation.laneBytes);
    for (const int lane : seq(source.size / source.operation.laneBytes))
      if (const auto [own, slot] = placeOf(source, lane); own == part)
        slots[slot] = {number, lane};
    const int node = operate(slots);
    return registers_[{number, part}] = node;
  }

  /// One register of an operation. Its lanes may come from several like sources.
  int operate(const Slots &slots) {
    const Source &model = formula_.sources[find_if(slots, std::mem_fn(&Slot::hasSource))->source];
    const int laneBytes = model.operation.laneBytes;
    const int size = slots.size() * laneBytes;
    SmallVector<ByteMap, 3> operands(model.operands.size(), ByteMap(size));
    Bounds bounds = model.bounds;
    for (const auto [place, slot] : enumerate(slots)) {
      if (!slot.hasSource())
        continue;
      const Source &source = formula_.sources[slot.source];
      bounds = {std::min(bounds.low, source.bounds.low), std::max(bounds.high, source.bounds.high)};
      for (auto [operand, own] : zip_equal(operands, source.operands))
        std::copy_n(&own[slot.index * laneBytes], laneBytes, &operand[place * laneBytes]);
    }
    if (model.operation.kind == Operation::Kind::Extend)
      return extend(operands.front(), model.operation.code, laneBytes);
    const auto inputs =
        map_to_vector<3>(operands, [&](const ByteMap &operand) { return make(operand); });
    if (hasGivenUp())
      return 0;

    const int node = router_.compute(model.operation, inputs, size, bounds);
    // A pack may yet take the clamp over.
    return model.operation.kind == Operation::Kind::Clamp ? node : network_.pay(node);
  }

  int extend(const ByteMap &wanted, int from, int to) {
    ByteMap located = locate(wanted);
    if (hasGivenUp())
      return 0;
    Cheapest best(network_);
    best.consider(router_.extend(located, from, to, /*isSigned=*/true));
    if (to < 8 || target_.maskRegisters) {
      for (auto lane = located.begin(); lane != located.end(); lane += to)
        std::rotate(lane, lane + from, lane + to);
      Value *amount = ConstantInt::get(Type::getInt32Ty(context()), 8 * (to - from));
      best.consider(router_.compute({Operation::Kind::Binary, Instruction::AShr, to, amount},
                                    router_.route(located), wanted.size()));
    }
    return network_.pay(best.node);
  }

  LLVMContext &context() const { return *formula_.context; }

  /// Computes the lanes of like sources together, each in the block that wants it.
  void computeOnDemand(const ByteMap &wanted, ByteMap &located, const Operation &operation) {
    const int size = wanted.size();
    const int laneBytes = operation.laneBytes;
    const int inBlock = blockBytes / laneBytes;
    const auto own = filter_to_vector<64>(seq(size), [&](int at) {
      return wanted[at].hasSource() &&
             formula_.sources[wanted[at].source].kind == Source::Kind::Computed &&
             formula_.sources[wanted[at].source].operation == operation;
    });
    const auto slotAt = [&](int at) {
      return Slot{wanted[at].source, wanted[at].index / laneBytes};
    };
    SmallVector<Slots, 4> parts(1, Slots(size / laneBytes));
    const bool fitsInPlace = all_of(own, [&](int at) {
      const Slot other = std::exchange(parts[0][at / laneBytes], slotAt(at));
      return other.isAny() || other == slotAt(at);
    });
    SmallVector<std::pair<int, int>, 64> places;
    SmallVector<Slots, 4> blocks(size / blockBytes);
    if (!fitsInPlace)
      parts.clear();
    for (const int at : own) {
      if (fitsInPlace) {
        places.emplace_back(0, at / laneBytes);
        continue;
      }
      Slots &dealt = blocks[at / blockBytes];
      const int rank = find(dealt, slotAt(at)) - dealt.begin();
      if (rank == std::ssize(dealt))
        dealt.push_back(slotAt(at));
      const auto [part, slot] =
          places.emplace_back(rank / inBlock, at / blockBytes * inBlock + rank % inBlock);
      parts.resize(std::max<size_t>(parts.size(), part + 1), Slots(size / laneBytes));
      parts[part][slot] = slotAt(at);
    }
    const auto nodes = map_to_vector<4>(parts, [&](const Slots &slots) { return operate(slots); });
    for (const auto [at, place] : zip_equal(own, places))
      located[at] = {nodes[place.first], place.second * laneBytes + wanted[at].index % laneBytes};
  }

  /// The same bytes, with nodes as their sources.
  ByteMap locate(const ByteMap &wanted) {
    const int size = wanted.size();
    ByteMap located = wanted;
    SmallVector<Operation, 2> demanded;
    SmallDenseMap<std::pair<int, int>, int, 8> leaves;
    const auto leaf = [&](int number, int offset, Node::Kind kind, int length, float weight) {
      const auto [known, isNew] = leaves.try_emplace({number, offset});
      if (isNew)
        known->second = network_.add({.kind = kind,
                                      .size = length,
                                      .source = number,
                                      .offset = offset,
                                      .weight = weight,
                                      .isInvariant = kind != Node::Kind::Memory &&
                                                     isInvariant(formula_.sources[number].value)});
      return known->second;
    };
    // Of a scalar, only the low bytes that are wanted are spread.
    SmallDenseMap<int, unsigned, 4> scalarBytes;
    for (const Byte &byte : wanted)
      if (byte.hasSource() && formula_.sources[byte.source].kind == Source::Kind::Scalar)
        scalarBytes[byte.source] =
            std::max(scalarBytes[byte.source], bit_ceil<unsigned>(byte.index + 1));
    for (const int at : seq(size)) {
      const auto [number, index] = wanted[at];
      if (number < 0)
        continue;
      const Source &source = formula_.sources[number];
      const int laneBytes = source.operation.laneBytes;
      if (source.kind == Source::Kind::Vector) {
        const int length = registerFor(source.size, target_);
        located[at] = {leaf(number, index - index % length, Node::Kind::Part, length, 0),
                       index % length};
      } else if (source.kind == Source::Kind::Scalar) {
        const int each = scalarBytes[number];
        located[at] = {leaf(number, each, Node::Kind::Splat, size, 1), at - at % each + index};
      } else if (source.kind == Source::Kind::Memory) {
        located[at].source = leaf(number, 0, Node::Kind::Memory, 0, 0);
      } else if (order_ != Order::Demanded) {
        const auto [part, slot] = placeOf(source, index / laneBytes);
        located[at] = {registerOf(number, part), slot * laneBytes + index % laneBytes};
      } else if (!is_contained(demanded, source.operation)) {
        computeOnDemand(wanted, located, demanded.emplace_back(source.operation));
      }
    }
    return located;
  }

  const Formula &formula_;
  Network &network_;
  Router router_;
  Order order_;
  int baseBytes_;
  const Loop *loop_;
  const TargetDescription &target_;
  double limit_;
  std::map<ByteMap, int> made_;
  DenseMap<std::pair<int, int>, int> registers_;
};

} // namespace

bool differs(Order order, const Formula &formula, const TargetDescription &target) {
  if (order == Order::Natural)
    return true;
  if (order == Order::Packed)
    return target.avx2 && !target.bytePermute &&
           any_of(formula.sources, [most = recordBytesOf(formula)](const Source &source) {
             return source.kind == Source::Kind::Computed && source.operation.laneBytes < most;
           });
  if (order != Order::Demanded)
    return any_of(formula.sources, [&](const Source &source) {
      return source.operation.laneBytes > 1 && std::cmp_greater(8 * source.size, target.vectorBits);
    });
  const auto mixes = [&](const ByteMap &map) { return mixesLikeOperations(map, formula); };
  return any_of(formula.results, mixes) || any_of(formula.sources, [&](const Source &source) {
           return any_of(source.operands, mixes);
         });
}

std::optional<Layout> layOut(const Formula &formula, Order order, int baseBytes, const Loop *loop,
                             const TargetDescription &target, double limit, long &budget) {
  std::optional<Layout> layout(std::in_place);
  Planner planner(formula, layout->network, order, baseBytes, loop, target, limit);
  for (const ByteMap &result : formula.results) {
    auto &registers = layout->results.emplace_back();
    for (ArrayRef<Byte> rest = result; !rest.empty();) {
      ByteMap wanted = rest.take_front(target.vectorBits / 8).vec();
      rest = rest.drop_front(wanted.size());
      wanted.resize(registerFor(wanted.size(), target));
      registers.push_back(planner.make(wanted));
    }
  }
  budget -= layout->network.size();
  if (planner.hasGivenUp())
    layout.reset();
  return layout;
}

} // namespace lanewise::vectorize::bytes
