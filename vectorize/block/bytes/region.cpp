#include "vectorize/block/bytes/region.hpp"

#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::bytes {
namespace {

constexpr unsigned maxBytes = 1024;
constexpr size_t maxMembers = 1000;

int sizeOf(const Value *vector) { return widthOf(vector) * laneBytesOf(vector); }

bool hasBytes(const Value *value) {
  return isa<FixedVectorType>(value->getType()) && isLaneType(value->getType()->getScalarType()) &&
         std::cmp_less_equal(sizeOf(value), maxBytes);
}

bool isIntegerIntrinsic(const Instruction &call) {
  return isa<MinMaxIntrinsic, SaturatingInst>(call) ||
         is_contained(
             {Intrinsic::abs, Intrinsic::bswap, Intrinsic::ctpop, Intrinsic::fshl, Intrinsic::fshr},
             cast<IntrinsicInst>(call).getIntrinsicID());
}

bool canRead(const Instruction &instruction) {
  if (!hasBytes(&instruction) || instruction.use_empty() || instruction.getNumOperands() == 0 ||
      !hasBytes(instruction.getOperand(0)) || getSplatValue(&instruction))
    return false;
  if (isMask(&instruction))
    return isa<ICmpInst>(instruction)
               ? !isMask(instruction.getOperand(0))
               : instruction.isBitwiseLogicOp() || isa<SelectInst>(instruction);
  if (isa<BitCastInst>(instruction))
    return !isMask(instruction.getOperand(0));
  if (isa<ShuffleVectorInst, FreezeInst, ZExtInst, SExtInst, TruncInst>(instruction))
    return true;
  if (!instruction.getType()->isIntOrIntVectorTy())
    return false;
  // No such division can trap, whatever its spare lanes hold.
  if (const APInt *divisor = nullptr; instruction.isIntDivRem())
    return match(instruction.getOperand(1), m_APInt(divisor)) && !divisor->isZero() &&
           !divisor->isAllOnes();
  return isa<BinaryOperator, SelectInst>(instruction) ||
         (isa<IntrinsicInst>(instruction) && isIntegerIntrinsic(instruction));
}

/// Whether it moves bytes in a way for which the back end may lack the best sequence.
bool movesBytes(const Instruction *instruction, const TargetDescription &target) {
  const APInt *amount = nullptr;
  int start = 0;
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(instruction)) {
    const bool isLong = std::cmp_greater(
        8 * std::max(sizeOf(shuffle), sizeOf(shuffle->getOperand(0))), target.vectorBits);
    return (laneBytesOf(shuffle) < 4 || (isLong && !target.maskRegisters)) &&
           !shuffle->isConcat() && !shuffle->isExtractSubvectorMask(start) &&
           !shuffle->isIdentityWithPadding();
  }
  if (isa<ZExtInst, SExtInst>(instruction))
    return !isMask(instruction->getOperand(0)) && laneBytesOf(instruction->getOperand(0)) < 4;
  return isa<TruncInst>(instruction) ||
         (match(instruction, m_Shift(m_Value(), m_APInt(amount))) && amount->urem(8) == 0);
}

/// For each plain vector load, a number that it shares with those that see the same memory. A load
/// after a store to its stream has none, since another window might have to wait for that store.
DenseMap<const Value *, unsigned> erasOf(BasicBlock &block, slp::Memory &memory) {
  DenseMap<const Value *, unsigned> eras;
  SmallDenseSet<unsigned, 8> written;
  // The stores ahead of a guard are as recent.
  if (const BasicBlock *before = block.getSinglePredecessor())
    for (const Instruction &store : make_filter_range(*before, IsaPred<StoreInst>))
      written.insert(memory.addressOf(store).stream);
  unsigned era = 0;
  for (const Instruction &instruction : block) {
    if (instruction.mayWriteToMemory() || !isGuaranteedToTransferExecutionToSuccessor(&instruction))
      ++era;
    if (isa<StoreInst>(instruction))
      written.insert(memory.addressOf(instruction).stream);
    if (const auto *load = dyn_cast<LoadInst>(&instruction);
        load && load->isSimple() && hasBytes(load) && !isMask(load) &&
        load->getPointerAddressSpace() == 0 && !load->hasMetadata(LLVMContext::MD_nontemporal) &&
        !written.contains(memory.addressOf(*load).stream) &&
        !isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand())))
      eras[load] = era;
  }
  return eras;
}

/// Loads that touch or overlap make one source.
void joinLoads(Region &region, const DenseMap<const Value *, unsigned> &eras, slp::Memory &memory) {
  SmallSetVector<Instruction *, 8> found;
  for (const Instruction *member : region.members)
    for (Value *operand : member->operands())
      if (eras.contains(operand))
        found.insert(cast<Instruction>(operand));
  auto loads = found.takeVector();
  const auto rowOf = [&](const Instruction *load) {
    return std::pair(eras.at(load), memory.addressOf(*load).stream);
  };
  const auto startOf = [&](const Instruction *load) { return memory.addressOf(*load).offset; };
  std::ranges::sort(loads, {},
                    [&](const Instruction *load) { return std::pair(rowOf(load), startOf(load)); });
  const Instruction *lowest = nullptr;
  for (Instruction *load : loads) {
    if (!lowest || rowOf(load) != rowOf(lowest) ||
        startOf(load) - startOf(lowest) > region.memory.back().size) {
      lowest = load;
      region.memory.push_back({.kind = Source::Kind::Memory, .value = load});
    }
    Source &source = region.memory.back();
    const int offset = startOf(load) - startOf(lowest);
    source.size = std::max(source.size, offset + sizeOf(load));
    if (load->comesBefore(cast<Instruction>(source.value))) {
      source.value = load;
      source.offset = offset;
    }
    region.loads[load] = {static_cast<int>(region.memory.size()) - 1, offset};
  }
}

} // namespace

std::vector<Region> regionsOf(BasicBlock &block, slp::Memory &memory,
                              const TargetDescription &target) {
  const auto isOpen = [&](const Instruction *member) { return movesBytes(member, target); };
  SetVector<Instruction *> members;
  const auto isMember = [&](Value *value) {
    return isa<Instruction>(value) && members.contains(cast<Instruction>(value));
  };
  // A mask that other code needs stays as it is.
  for (Instruction &instruction : reverse(block))
    if (canRead(instruction) && (!isMask(&instruction) || all_of(instruction.users(), isMember)))
      members.insert(&instruction);
  if (none_of(members, isOpen))
    return {};
  const auto eras = erasOf(block, memory);
  EquivalenceClasses<Value *> connected;
  for (Instruction *member : members) {
    connected.insert(member);
    for (Value *operand : member->operands())
      if (isMember(operand) || eras.contains(operand))
        connected.unionSets(member, operand);
  }
  MapVector<const Value *, Region> all;
  for (Instruction *member : reverse(members)) {
    Region &region = all[connected.getLeaderValue(member)];
    region.members.insert(member);
    if (!all_of(member->users(), isMember))
      region.results.push_back(member);
  }
  std::vector<Region> regions;
  for (Region &region : make_second_range(all))
    if (region.members.size() <= maxMembers && any_of(region.members, isOpen))
      joinLoads(regions.emplace_back(std::move(region)), eras, memory);
  return regions;
}

} // namespace lanewise::vectorize::bytes
