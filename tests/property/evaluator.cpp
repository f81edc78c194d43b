#include "tests/property/evaluator.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::property {
namespace {

unsigned widthOf(const Type *type) {
  return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
}

Lane laneOf(const Constant *constant) {
  if (isa<UndefValue>(constant))
    return {};
  const auto *real = dyn_cast<ConstantFP>(constant);
  return real ? real->getValue().bitcastToAPInt() : cast<ConstantInt>(constant)->getValue();
}

/// The same bits in lanes of another size. A lane with any poison bit is poison.
Lanes regroup(const Lanes &from, unsigned fromBits, unsigned toBits) {
  APInt bits(from.size() * fromBits, 0);
  APInt poison = bits;
  for (auto [index, lane] : enumerate(from))
    (lane ? bits : poison).insertBits(lane.value_or(APInt::getAllOnes(fromBits)), index * fromBits);
  Lanes to;
  for (unsigned first = 0; first < bits.getBitWidth(); first += toBits)
    to.push_back(poison.extractBits(toBits, first).isZero() ? bits.extractBits(toBits, first)
                                                            : Lane());
  return to;
}

/// Each lane of the result sums `term` over a run of neighbouring lanes.
Lanes sumRuns(const Type *type, const Lanes &a, const Lanes &b,
              function_ref<APInt(const APInt &, const APInt &)> term) {
  Lanes sums(widthOf(type), APInt(type->getScalarSizeInBits(), 0));
  for (auto [index, left, right] : enumerate(a, b)) {
    Lane &sum = sums[index * sums.size() / a.size()];
    sum = sum && left && right ? *sum + term(*left, *right) : Lane();
  }
  return sums;
}

class Evaluator {
public:
  explicit Evaluator(Run &run) : run_(run) {}

  void call(const Function &function, ArrayRef<Lanes> arguments) {
    for (auto [parameter, argument] : zip_equal(function.args(), arguments))
      values_[&parameter] = argument;
    const BasicBlock *from = nullptr;
    for (const BasicBlock *block = &function.front(); block;) {
      const auto incoming = map_to_vector<4>(block->phis(), [&](const PHINode &phi) {
        return valueOf(phi.getIncomingValueForBlock(from));
      });
      for (auto [phi, value] : zip_equal(block->phis(), incoming))
        values_[&phi] = value;
      for (const Instruction &instruction : *block)
        if (!isa<PHINode>(instruction) && !instruction.isTerminator()) {
          Lanes value = execute(instruction);
          values_[&instruction] = std::move(value);
        }
      from = std::exchange(block, leave(*block->getTerminator()));
    }
  }

private:
  Lanes valueOf(const Value *value) const {
    const auto *constant = dyn_cast<Constant>(value);
    if (!constant)
      return values_.at(value);
    if (!value->getType()->isVectorTy())
      return {laneOf(constant)};
    return map_to_vector<8>(seq(widthOf(value->getType())), [&](unsigned index) {
      return laneOf(constant->getAggregateElement(index));
    });
  }

  std::uint64_t numberOf(const Value *value) const {
    const Lane lane = valueOf(value).front();
    if (!lane)
      throw UndefinedBehaviour("a branch, an address or an index is poison");
    return lane->getZExtValue();
  }

  const BasicBlock *leave(const Instruction &terminator) {
    if (const auto *branch = dyn_cast<BranchInst>(&terminator))
      return branch->getSuccessor(branch->isConditional() && !numberOf(branch->getCondition()));
    if (const Value *result = cast<ReturnInst>(terminator).getReturnValue())
      run_.result = valueOf(result);
    return nullptr;
  }

  /// Calls `each` with the number and the position of each lane.
  void access(const Value *pointer, const Type *type, bool Byte::*mark,
              function_ref<void(unsigned, std::size_t)> each) {
    const std::uint64_t start = numberOf(pointer);
    const unsigned bytes = type->getScalarSizeInBits() / 8;
    if (start > run_.memory.size() || start + bytes * widthOf(type) > run_.memory.size())
      throw UndefinedBehaviour("an access is out of bounds");
    for (const unsigned lane : seq(widthOf(type)))
      each(lane, start + lane * bytes);
    for (Byte &byte : MutableArrayRef(run_.memory).slice(start, bytes * widthOf(type)))
      byte.*mark = true;
  }

  Lanes execute(const Instruction &instruction) {
    const Type *type = instruction.getType();
    const Value *first = instruction.getOperand(0);
    Lanes lanes = valueOf(first);
    switch (instruction.getOpcode()) {
    case Instruction::GetElementPtr: {
      APInt offset(64, 0);
      cast<GEPOperator>(instruction).accumulateConstantOffset(instruction.getDataLayout(), offset);
      return {offset + numberOf(first)};
    }
    case Instruction::Load:
      lanes.resize(widthOf(type));
      access(first, type, &Byte::isRead, [&](unsigned lane, std::size_t position) {
        lanes[lane] = readLane(run_.memory, position, type->getScalarSizeInBits());
      });
      return lanes;
    case Instruction::Store:
      access(instruction.getOperand(1), first->getType(), &Byte::isWritten,
             [&](unsigned lane, std::size_t position) {
               writeLane(run_.memory, position, first->getType()->getScalarSizeInBits(),
                         lanes[lane]);
             });
      return {};
    case Instruction::ShuffleVector:
      lanes.append(valueOf(instruction.getOperand(1)));
      return map_to_vector<8>(cast<ShuffleVectorInst>(instruction).getShuffleMask(),
                              [&](int pick) { return pick < 0 ? Lane() : lanes[pick]; });
    case Instruction::ExtractElement:
      return {lanes[numberOf(instruction.getOperand(1))]};
    case Instruction::InsertElement:
      lanes[numberOf(instruction.getOperand(2))] = valueOf(instruction.getOperand(1)).front();
      return lanes;
    case Instruction::PtrToInt:
      return lanes;
    case Instruction::BitCast:
      return regroup(lanes, first->getType()->getScalarSizeInBits(), type->getScalarSizeInBits());
    case Instruction::Freeze:
      run_.frozePoison |= is_contained(lanes, std::nullopt);
      for (Lane &lane : lanes)
        lane = lane.value_or(APInt(type->getScalarSizeInBits(), 0x5a, false, true));
      return lanes;
    default:
      const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      return call && widthOf(type) != lanes.size() ? acrossLanes(*call, lanes)
                                                   : eachLane(instruction);
    }
  }

  Lanes acrossLanes(const IntrinsicInst &call, const Lanes &lanes) const {
    const StringRef name = call.getCalledFunction()->getName();
    if (name.contains(".pmadd"))
      return sumRuns(call.getType(), lanes, valueOf(call.getOperand(1)),
                     [](const APInt &a, const APInt &b) { return a.sext(32) * b.sext(32); });
    if (name.contains(".psad"))
      return sumRuns(call.getType(), lanes, valueOf(call.getOperand(1)),
                     [](const APInt &a, const APInt &b) { return APIntOps::abdu(a, b).zext(64); });
    Lane total = lanes.front();
    for (const Lane &lane : drop_begin(lanes))
      total = total && lane ? combine(call.getIntrinsicID(), *total, *lane) : Lane();
    return {total};
  }

  Lanes eachLane(const Instruction &instruction) const {
    const auto operands =
        map_to_vector<4>(drop_end(instruction.operands(), isa<CallInst>(instruction)),
                         [&](const Use &operand) { return valueOf(operand); });
    return map_to_vector<8>(seq(widthOf(instruction.getType())), [&](unsigned lane) {
      return computeLane(instruction, map_to_vector<4>(operands, [&](const Lanes &operand) {
                           return operand[lane % operand.size()];
                         }));
    });
  }

  Run &run_;
  DenseMap<const Value *, Lanes> values_;
};

} // namespace

Lane readLane(ArrayRef<Byte> memory, std::size_t position, unsigned bits) {
  APInt value(bits, 0);
  for (auto [index, byte] : enumerate(memory.slice(position, bits / 8))) {
    if (!byte.value)
      return {};
    value.insertBits(*byte.value, 8 * index, 8);
  }
  return value;
}

void writeLane(MutableArrayRef<Byte> memory, std::size_t position, unsigned bits,
               const Lane &lane) {
  for (auto [index, byte] : enumerate(memory.slice(position, bits / 8)))
    byte.value = lane ? std::optional<std::uint8_t>(lane->extractBitsAsZExtValue(8, 8 * index))
                      : std::nullopt;
}

Run evaluate(const Function &function, ArrayRef<Lanes> arguments, std::vector<Byte> memory) {
  Run run{.memory = std::move(memory)};
  try {
    Evaluator(run).call(function, arguments);
  } catch (const UndefinedBehaviour &fault) {
    run.fault = fault.what();
  }
  return run;
}

} // namespace lanewise::property
