// Reads the instructions that compute, each in the narrowest lanes that give the same bits:
//
//     min((a >> 8 & 255) + (b >> 8 & 255), 255)        a saturating sum of byte 1 of `a` and of `b`
//
// Lanes never get narrower than their operands are already. Operations lose their wrap flags.
#include "vectorize/block/bytes/reader.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::bytes {
namespace {

using Kind = Operation::Kind;

/// Whether the low bits of the result follow from the low bits of the operands.
bool wraps(const Instruction &instruction) {
  return instruction.isBitwiseLogicOp() || isa<SelectInst>(instruction) ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                      instruction.getOpcode());
}

Intrinsic::ID unsignedFormOf(const MinMaxIntrinsic &extreme) {
  return extreme.isMin() ? Intrinsic::umin : Intrinsic::umax;
}

} // namespace

bool Reader::isOwn(const Value *value) const {
  return isa<Instruction>(value) &&
         region_.members.contains(const_cast<Instruction *>(cast<Instruction>(value)));
}

unsigned Reader::demandOf(const Value *value) const {
  return demands_.lookup_or(value, value->getType()->getScalarSizeInBits());
}

void Reader::findDemands() {
  for (const Instruction *member : reverse(region_.members)) {
    const unsigned bits = member->getType()->getScalarSizeInBits();
    if (!member->getType()->isIntOrIntVectorTy())
      continue;
    unsigned most = 0;
    for (const Use &use : member->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      const unsigned passed = demands_.lookup_or(user, bits);
      const APInt *number = nullptr;
      unsigned needed = bits;
      if (isOwn(user) && match(user, m_And(m_Value(), m_APInt(number))))
        needed = std::min(passed, number->getActiveBits());
      else if (isOwn(user) && match(user, m_Shr(m_Value(), m_APInt(number))))
        needed = passed + number->getLimitedValue(bits);
      else if (wraps(*user) ||
               isa<TruncInst, ZExtInst, SExtInst, ShuffleVectorInst, FreezeInst>(user) ||
               (user->getOpcode() == Instruction::Shl && use.getOperandNo() == 0))
        needed = passed;
      most = std::max<unsigned>(most, alignTo(needed, 8));
    }
    // A value that fits is exact at no cost, and then its range holds for all its bytes.
    const bool fits = ranges_.fitsUnsigned(member, most) || ranges_.fitsSigned(member, most);
    demands_[member] = fits ? bits : std::min(most, bits);
  }
}

int Reader::naturalBytes(Value *value) {
  const int size = laneBytesOf(value);
  int most = 1;
  for (const auto [position, byte] : enumerate(read(value))) {
    const Source *source = byte.hasSource() ? &formula.sources[byte.source] : nullptr;
    const bool isFree =
        !source || source->kind == Source::Kind::Scalar ||
        (source->operation.kind == Kind::Extend &&
         std::cmp_greater_equal(byte.index % source->operation.laneBytes, source->operation.code));
    if (!isFree)
      most = std::max<int>(most, position % size + 1);
  }
  return bit_ceil<unsigned>(most);
}

std::optional<bool> Reader::signOfFit(ArrayRef<Value *> values, int size) {
  if (all_of(values, [&](const Value *value) { return ranges_.fitsUnsigned(value, 8 * size); }))
    return false;
  if (all_of(values, [&](const Value *value) { return ranges_.fitsSigned(value, 8 * size); }))
    return true;
  return std::nullopt;
}

std::optional<Reader::Upper> Reader::upperOf(Value *value, int size) {
  if (std::cmp_less_equal(demandOf(value), 8 * size))
    return Upper::Unused;
  const auto isSigned = signOfFit(value, size);
  if (!isSigned)
    return std::nullopt;
  return *isSigned ? Upper::Signs : Upper::Zeros;
}

ByteMap Reader::finish(Value *value, const ByteMap &low, Upper upper) {
  const int size = low.size() / widthOf(value);
  const int whole = laneBytesOf(value);
  const bool isExact = std::cmp_greater_equal(demandOf(value), 8 * size);
  if (isExact && ranges_.fitsSigned(value, 8 * size))
    formula.sources[low.front().source].bounds = boundsOf(value);
  ByteMap map = widen(low, size, whole, upper);
  const int used = divideCeil(ranges_.of(value).getActiveBits(), 8);
  if (isExact && used < size)
    for (auto [position, byte] : enumerate(map))
      byte = std::cmp_less(position % whole, used) ? byte : Byte::zero();
  return map;
}

ByteMap Reader::readComparison(ICmpInst &compare) {
  const std::array sides{compare.getOperand(0), compare.getOperand(1)};
  const int whole = laneBytesOf(sides[0]);
  int size = reading_.narrows ? std::max(naturalBytes(sides[0]), naturalBytes(sides[1])) : whole;
  while (size < whole && !signOfFit(sides, size))
    size *= 2;
  met.narrows |= size < whole;
  // A sign extension keeps both the signed and the unsigned order.
  const bool isUnsigned = size < whole && signOfFit(sides, size) == false;
  return compute(
      {Kind::Compare, isUnsigned ? compare.getUnsignedPredicate() : compare.getPredicate(), size},
      {lowBytes(sides[0], size), lowBytes(sides[1], size)});
}

std::optional<ByteMap> Reader::readShift(Instruction &shift, int size) {
  Value *subject = shift.getOperand(0);
  Value *amount = shift.getOperand(1);
  const unsigned bits = 8 * size;
  unsigned opcode = shift.getOpcode();
  std::optional<Upper> upper = Upper::Unused;
  if (size < laneBytesOf(&shift)) {
    const unsigned furthest = ranges_.of(amount).getUnsignedMax().getLimitedValue(bits);
    const unsigned reach = demandOf(&shift) + furthest;
    const auto isSigned = signOfFit(subject, size);
    if (furthest >= bits || (!getSplatValue(amount) && !target_.shiftsEachLane(bits)))
      return std::nullopt;
    if (opcode == Instruction::Shl) {
      upper = upperOf(&shift, size);
    } else if (isSigned == false || reach <= bits) {
      opcode = Instruction::LShr;
      upper = isSigned == false ? Upper::Zeros : Upper::Unused;
    } else if (isSigned && (opcode == Instruction::AShr ||
                            std::cmp_less_equal(reach, 8 * laneBytesOf(&shift)))) {
      opcode = Instruction::AShr;
      upper = Upper::Signs;
    } else {
      upper.reset();
    }
  }
  if (!upper)
    return std::nullopt;
  // Constant shifts are alike whatever their amounts, if the CPU shifts each lane by its own.
  Value *common =
      isa<Constant>(amount) && target_.shiftsEachLane(bits) ? nullptr : getSplatValue(amount);
  SmallVector<ByteMap, 2> operands{lowBytes(subject, size)};
  if (!common)
    operands.push_back(lowBytes(amount, size));
  return finish(&shift, compute({Kind::Binary, opcode, size, common}, std::move(operands)), *upper);
}

std::optional<ByteMap> Reader::readClamp(Instruction &clamp) {
  Value *subject = &clamp;
  Bounds limits;
  for (const APInt *limit = nullptr;
       subject == &clamp || (isOwn(subject) && subject->hasOneUse());) {
    auto *extreme = dyn_cast<MinMaxIntrinsic>(subject);
    if (!extreme || !match(extreme->getRHS(), m_APInt(limit)) ||
        (!extreme->isSigned() && (limit->isNegative() || boundsOf(extreme->getLHS()).low < 0)))
      break;
    // The inner limit of two that cross has no effect.
    const std::int64_t value = std::clamp(limit->getSExtValue(), limits.low, limits.high);
    (extreme->isMin() ? limits.high : limits.low) = value;
    subject = extreme->getLHS();
  }
  if (subject == &clamp)
    return std::nullopt;
  if (auto saturated = asOneLane(clamp, subject, 0, limits))
    return saturated;
  if (auto saturated = asSaturatedShift(clamp, subject, limits))
    return saturated;
  const int whole = laneBytesOf(&clamp);
  int size = reading_.narrows ? naturalBytes(subject) : whole;
  while (size < whole &&
         (!ranges_.fitsSigned(subject, 8 * size) || !ranges_.fitsSigned(&clamp, 8 * size)))
    size *= 2;
  met.narrows |= size < whole;
  return finish(
      &clamp,
      compute(Operation::clamp(size, true, limits, boundsOf(subject)), {lowBytes(subject, size)}),
      upperOf(&clamp, size).value_or(Upper::Signs));
}

std::optional<ByteMap> Reader::readAt(Instruction &instruction, int size) {
  const bool isNarrowed = size < laneBytesOf(&instruction);
  if (instruction.isShift())
    return readShift(instruction, size);
  SmallVector<Value *, 3> inputs(inputsOf(instruction));
  if (instruction.isIntDivRem())
    return isNarrowed ? std::nullopt
                      : std::optional(finish(&instruction,
                                             compute({Kind::Binary, instruction.getOpcode(), size,
                                                      getSplatValue(inputs[1])},
                                                     {read(inputs[0])}),
                                             Upper::Unused));
  if (const auto isSigned = size == 8 && instruction.getOpcode() == Instruction::Mul
                                ? signOfFit(inputs, 4)
                                : std::nullopt) {
    const auto half = [&](Value *input) {
      return widen(lowBytes(input, 4), 4, size, Upper::Unused);
    };
    return finish(&instruction,
                  compute({Kind::HalfProduct, *isSigned, size}, {half(inputs[0]), half(inputs[1])}),
                  Upper::Unused);
  }
  Operation operation{isa<SelectInst>(instruction) ? Kind::Select : Kind::Binary,
                      instruction.getOpcode(), size};
  std::optional<Upper> upper = upperOf(&instruction, size);
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    operation = {Kind::Intrinsic, call->getIntrinsicID(), size};
    erase_if(inputs, isMask);
    const auto isSigned = signOfFit(inputs, size);
    const auto *extreme = dyn_cast<MinMaxIntrinsic>(call);
    if (isNarrowed && extreme && isSigned) {
      operation.code = *isSigned ? operation.code : unsignedFormOf(*extreme);
      upper = *isSigned ? Upper::Signs : Upper::Zeros;
    } else if (isNarrowed) {
      const bool fits = operation.code == Intrinsic::abs && ranges_.fitsSigned(inputs[0], 8 * size);
      upper = fits ? std::optional(Upper::Zeros) : std::nullopt;
    }
  }
  if (!upper)
    return std::nullopt;
  SmallVector<ByteMap, 2> operands;
  for (Value *input : inputs)
    operands.push_back(isMask(input) ? readMask(input, size) : lowBytes(input, size));
  return finish(&instruction, compute(operation, std::move(operands)), *upper);
}

/// Low bytes in which the second operand is zero pass through a sum or a difference.
std::optional<ByteMap> Reader::readField(Instruction &instruction) {
  const int whole = laneBytesOf(&instruction);
  const int end = demandOf(&instruction) / 8;
  const bool adds = instruction.getOpcode() == Instruction::Add;
  if (!adds && instruction.getOpcode() != Instruction::Sub)
    return std::nullopt;
  const auto zerosIn = [&](Value *value) {
    int zeros = whole;
    for (const auto [position, byte] : enumerate(read(value)))
      zeros = byte.isZero() ? zeros : std::min<int>(zeros, position % whole);
    return zeros;
  };
  std::array sides{instruction.getOperand(0), instruction.getOperand(1)};
  if (adds && zerosIn(sides[0]) > zerosIn(sides[1]))
    std::swap(sides[0], sides[1]);
  const int start = zerosIn(sides[1]);
  if (start == 0 || start >= end || !isPowerOf2_32(end - start))
    return std::nullopt;
  met.splitsWords = true;
  if (!reading_.splitsWords)
    return std::nullopt;
  ByteMap map = read(sides[0]);
  const auto places = filter_to_vector<64>(
      seq<int>(map.size()), [&](int at) { return at % whole >= start && at % whole < end; });
  SmallVector<ByteMap, 2> operands(2);
  for (auto [operand, side] : zip_equal(operands, sides))
    for (const ByteMap &all = read(side); const int at : places)
      operand.push_back(all[at]);
  for (const auto [at, byte] :
       zip_equal(places, compute({Kind::Binary, instruction.getOpcode(), end - start},
                                 std::move(operands))))
    map[at] = byte;
  return map;
}

ByteMap Reader::readOperation(Instruction &instruction) {
  const int whole = laneBytesOf(&instruction);
  if (auto clamped = readClamp(instruction))
    return std::move(*clamped);
  const APInt *amount = nullptr;
  if (match(&instruction, m_Shr(m_Value(), m_APInt(amount))))
    if (auto shifted =
            asOneLane(instruction, instruction.getOperand(0), amount->getLimitedValue(64), {}))
      return std::move(*shifted);
  if (auto field = readField(instruction))
    return std::move(*field);
  // x86 neither multiplies nor shifts bytes.
  const int least = instruction.isShift() || instruction.getOpcode() == Instruction::Mul ? 2 : 1;
  int size = least;
  for (Value *input : inputsOf(instruction))
    size = isMask(input) ? size : std::max(size, naturalBytes(input));
  if (const int needed = std::max<int>(least, bit_ceil(demandOf(&instruction) / 8));
      needed < size) {
    met.splitsWords = true;
    size = reading_.splitsWords ? needed : size;
  }
  for (size = reading_.narrows ? std::min(size, whole) : whole;; size *= 2) {
    std::optional<ByteMap> map = asSumOfProducts(instruction, size);
    if (!map)
      map = readAt(instruction, size);
    met.narrows |= map && size < whole;
    if (map)
      return std::move(*map);
  }
}

} // namespace lanewise::vectorize::bytes
