// The byte map of an instruction that only moves bytes follows from those of its operands:
//
//     (w >> 8 & 0xff) | zext(b) << 16        [w1, 0, b0, 0] in each lane
#include "vectorize/block/bytes/reader.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::bytes {
namespace {

using Kind = Operation::Kind;

ByteMap eachByte(int width, int laneBytes, function_ref<Byte(int lane, int byte)> byteAt) {
  ByteMap map;
  map.reserve(width * laneBytes);
  for (int lane = 0; lane < width; ++lane)
    for (int byte = 0; byte < laneBytes; ++byte)
      map.push_back(byteAt(lane, byte));
  return map;
}

std::optional<ByteMap> bytesOfConstant(const Constant &vector, int laneBytes) {
  ByteMap map;
  for (const unsigned lane : seq(widthOf(&vector))) {
    const Constant *element = vector.getAggregateElement(lane);
    if (!isa_and_nonnull<UndefValue, ConstantInt, ConstantFP>(element))
      return std::nullopt;
    std::int64_t bits = 0;
    if (const auto *integer = dyn_cast<ConstantInt>(element))
      bits = integer->getSExtValue();
    else if (const auto *real = dyn_cast<ConstantFP>(element))
      bits = real->getValue().bitcastToAPInt().getSExtValue();
    for (int byte = 0; byte < laneBytes; ++byte)
      map.push_back(isa<UndefValue>(element) ? Byte() : Byte::constant(bits >> 8 * byte & 0xff));
  }
  return map;
}

/// Nothing unless one of the two decides the result, or leaves it to the other.
std::optional<Byte> combined(unsigned opcode, Byte left, Byte right) {
  const Byte ones = Byte::constant(0xff);
  const Byte neutral = opcode == Instruction::And ? ones : Byte::zero();
  const Byte deciding = opcode == Instruction::And ? Byte::zero() : ones;
  if ((opcode == Instruction::And || opcode == Instruction::Or) &&
      (left == deciding || right == deciding))
    return deciding;
  if (left == neutral || right == neutral)
    return left == neutral ? right : left;
  return left.isAny() && right.isAny() ? std::optional(left) : std::nullopt;
}

} // namespace

ByteMap constantLanes(std::int64_t value, int laneBytes, int width) {
  return eachByte(width, laneBytes,
                  [&](int, int byte) { return Byte::constant(value >> 8 * byte & 0xff); });
}

Reader::Reader(const Region &region, Reading reading, ValueRanges &ranges,
               const TargetDescription &target)
    : region_(region), reading_(reading), ranges_(ranges), target_(target) {
  formula.context = &region.members.front()->getContext();
  append_range(formula.sources, region.memory);
  findDemands();
  for (Instruction *result : region.results)
    formula.results.push_back(read(result));
}

const ByteMap &Reader::read(Value *value) {
  if (const auto known = maps_.find({value, 0}); known != maps_.end())
    return known->second;
  std::optional<ByteMap> map =
      isOwn(value) ? asMove(*cast<Instruction>(value)) : readLeaf(value, laneBytesOf(value));
  return maps_[{value, 0}] = map ? std::move(*map) : readOperation(*cast<Instruction>(value));
}

ByteMap Reader::readLeaf(Value *value, int laneBytes) {
  const int width = widthOf(value);
  if (const auto *constant = dyn_cast<Constant>(value))
    if (auto map = bytesOfConstant(*constant, laneBytes))
      return std::move(*map);
  Byte first = region_.loads.lookup(value);
  Value *scalar = isMask(value) ? nullptr : getSplatValue(value);
  if (!first.hasSource()) {
    first.source = formula.sources.size();
    formula.sources.push_back({.kind = scalar ? Source::Kind::Scalar : Source::Kind::Vector,
                               .size = width * laneBytes,
                               .value = scalar ? scalar : value});
  }
  return eachByte(width, laneBytes, [&](int lane, int byte) {
    return Byte{first.source, first.index + (scalar ? 0 : lane * laneBytes) + byte};
  });
}

ByteMap Reader::readMask(Value *mask, int laneBytes) {
  const int width = widthOf(mask);
  const bool isComparison = isOwn(mask) && isa<ICmpInst>(mask);
  ByteMap &map = maps_[{mask, isComparison ? 0 : laneBytes}];
  if (isComparison) {
    if (map.empty())
      map = readComparison(*cast<ICmpInst>(mask));
    const int own = map.size() / width;
    return eachByte(width, laneBytes,
                    [&](int lane, int byte) { return map[lane * own + byte % own]; });
  }
  if (!map.empty())
    return map;
  if (!isOwn(mask))
    return map = readLeaf(mask, laneBytes);
  Value *left = nullptr;
  Value *right = nullptr;
  const bool isAnd = match(mask, m_LogicalAnd(m_Value(left), m_Value(right)));
  if (isAnd || match(mask, m_LogicalOr(m_Value(left), m_Value(right))))
    return map = compute({Kind::Binary, isAnd ? Instruction::And : Instruction::Or, laneBytes},
                         {readMask(left, laneBytes), readMask(right, laneBytes)});
  SmallVector<ByteMap, 2> operands;
  for (Value *operand : cast<Instruction>(mask)->operands())
    operands.push_back(readMask(operand, laneBytes));
  return map = compute(isa<SelectInst>(mask) ? Operation{Kind::Select, 0, laneBytes}
                                             : Operation{Kind::Binary, Instruction::Xor, laneBytes},
                       std::move(operands));
}

ByteMap Reader::compute(const Operation &operation, SmallVector<ByteMap, 2> operands) {
  const int source = formula.sources.size();
  const int size = operands.front().size();
  formula.sources.push_back({.kind = Source::Kind::Computed,
                             .size = size,
                             .operation = operation,
                             .operands = std::move(operands)});
  return eachByte(size, 1, [&](int byte, int) { return Byte{source, byte}; });
}

ByteMap Reader::lowBytes(Value *value, int count) {
  const ByteMap &map = read(value);
  const int own = laneBytesOf(value);
  if (count == own)
    return map;
  return eachByte(widthOf(value), count, [&](int lane, int byte) {
    // Where no copy of the sign is left, the extension is not needed.
    const Byte top = map[lane * own + count - 1];
    const Byte here = map[lane * own + byte];
    if (!here.hasSource() || here.source != top.source || here.index > top.index)
      return here;
    const Source &source = formula.sources[here.source];
    const int size = source.operation.laneBytes;
    return source.operation.kind == Kind::Extend && here.index / size == top.index / size &&
                   std::cmp_less(top.index % size, source.operation.code)
               ? source.operands.front()[here.index]
               : here;
  });
}

ByteMap Reader::widen(const ByteMap &map, int from, int to, Upper upper) {
  if (from == to)
    return map;
  ByteMap wide = eachByte(map.size() / from, to, [&](int lane, int byte) {
    if (byte < from)
      return map[lane * from + byte];
    return upper == Upper::Zeros ? Byte::zero() : Byte();
  });
  return upper == Upper::Signs
             ? compute({Kind::Extend, static_cast<unsigned>(from), to}, {std::move(wide)})
             : wide;
}

std::optional<ByteMap> Reader::asMove(Instruction &instruction) {
  Value *first = instruction.getOperand(0);
  const int width = widthOf(&instruction);
  const int size = laneBytesOf(&instruction);
  if (isMove(&instruction) || isa<ShuffleVectorInst>(instruction)) {
    ByteMap map(width * size);
    for (int lane = 0; lane < width; ++lane)
      if (const Lane from = stepBack(instruction, lane); from.value)
        std::copy_n(&read(from.value)[from.index * size], size, &map[lane * size]);
    return map;
  }
  if (isMask(first) && isa<CastInst>(instruction))
    return isa<SExtInst>(instruction)
               ? readMask(first, size)
               : compute({Kind::Select, 0, size},
                         {readMask(first, size), constantLanes(1, size, width),
                          constantLanes(0, size, width)});
  // Whatever the formula reads is frozen.
  if (isa<BitCastInst, FreezeInst>(instruction))
    return read(first);
  if (isa<TruncInst>(instruction))
    return lowBytes(first, size);
  if (isa<ZExtInst, SExtInst>(instruction)) {
    const int from = laneBytesOf(first);
    const bool hasZeros = isa<ZExtInst>(instruction) || ranges_.fitsUnsigned(first, 8 * from - 1);
    return widen(read(first), from, size, hasZeros ? Upper::Zeros : Upper::Signs);
  }
  if (match(&instruction, m_BSwap(m_Value())))
    return eachByte(width, size, [&, &map = read(first)](int lane, int byte) {
      return map[lane * size + size - 1 - byte];
    });
  return asBitwiseMove(instruction);
}

std::optional<ByteMap> Reader::asBitwiseMove(Instruction &instruction) {
  Value *first = instruction.getOperand(0);
  const int width = widthOf(&instruction);
  const int size = laneBytesOf(&instruction);
  const APInt *number = nullptr;
  if (match(&instruction, m_Shift(m_Value(), m_APInt(number))) && number->ult(8 * size) &&
      number->urem(8) == 0) {
    const int distance = number->getZExtValue() / 8;
    const bool bringsSigns = instruction.getOpcode() == Instruction::AShr &&
                             std::cmp_greater(demandOf(&instruction) / 8 + distance, size);
    // A product's upper half may be an instruction of its own.
    if (auto upper = instruction.getOpcode() == Instruction::Shl
                         ? std::nullopt
                         : asOneLane(instruction, first, 8 * distance, {}))
      return upper;
    const int kept = size - distance;
    if (bringsSigns && !isPowerOf2_32(kept))
      return std::nullopt;
    if (bringsSigns)
      return widen(eachByte(width, kept,
                            [&, &map = read(first)](int lane, int byte) {
                              return map[lane * size + distance + byte];
                            }),
                   kept, size, Upper::Signs);
    return eachByte(width, size, [&, &map = read(first)](int lane, int byte) {
      const int from = byte + (instruction.getOpcode() == Instruction::Shl ? -distance : distance);
      return from >= 0 && from < size ? map[lane * size + from] : Byte::zero();
    });
  }
  // A byte times 0x0101 is two copies of it.
  if (match(&instruction, m_Mul(m_Value(), m_APInt(number))) && ranges_.fitsUnsigned(first, 8) &&
      number->isSubsetOf(APInt::getSplat(8 * size, APInt(8, 1))))
    return eachByte(width, size, [&, &map = read(first)](int lane, int byte) {
      return (*number)[8 * byte] ? map[lane * size] : Byte::zero();
    });
  if (!instruction.isBitwiseLogicOp() && instruction.getOpcode() != Instruction::Add)
    return std::nullopt;
  ByteMap map = read(first);
  for (auto [byte, other] : zip_equal(map, read(instruction.getOperand(1)))) {
    const auto result = combined(instruction.getOpcode(), byte, other);
    if (!result)
      return std::nullopt;
    byte = *result;
  }
  return map;
}

} // namespace lanewise::vectorize::bytes
