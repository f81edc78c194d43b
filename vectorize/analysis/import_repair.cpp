// Imports the calls that the source seldom makes, such as those that mend the NaNs in a product of
// complex numbers.
//
//     if (unlikely(c)) { p = f(a, b); x = p.first; y = p.second; }
//
//     x' = call f, a, b, x, y, c        y' = call f, a, b, x, y, c
//
// The join after such a call is part of its `Repair`, so the usual path has no select.
#include "vectorize/analysis/importer.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/report/call_hint.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Repairs pass their values through memory.
bool isNumber(const Value *value) {
  const Type *type = value->getType();
  return (type->isIntegerTy() || type->isFloatingPointTy()) &&
         is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits());
}

bool onlyComputes(const CallInst &call) {
  return isComplexArithmetic(call) ||
         (call.getCalledFunction() && !isa<IntrinsicInst>(call) && call.doesNotAccessMemory() &&
          !call.mayHaveSideEffects() && !call.isConvergent() && !call.hasOperandBundles());
}

struct Field {
  Instruction *value;
  int number;
};

/// Empty if the result is used in some other way than by its fields.
SmallVector<Field, 2> fieldsOf(CallInst &call) {
  if (isNumber(&call))
    return {{&call, 0}};
  SmallVector<Field, 2> fields;
  for (User *user : call.users()) {
    const auto *member = dyn_cast<ExtractValueInst>(user);
    const auto *lane =
        isa<ExtractElementInst>(user) ? dyn_cast<ConstantInt>(user->getOperand(1)) : nullptr;
    if (!isNumber(user) || (!lane && (!member || member->getNumIndices() != 1)))
      return {};
    fields.push_back(
        {cast<Instruction>(user),
         static_cast<int>(lane ? lane->getLimitedValue(INT_MAX) : member->getIndices().front())});
  }
  std::ranges::sort(fields, {}, &Field::number);
  return fields;
}

/// What the field's only user is on all other ways to it, if that is one value and is known by
/// then.
Value *usualValueOf(const Field &field, const BasicBlock &block, const DominatorTree &dominators) {
  const auto *join =
      field.value->hasOneUse() ? dyn_cast<PHINode>(field.value->user_back()) : nullptr;
  if (!join || join->getParent() != block.getSingleSuccessor() ||
      join->getIncomingValueForBlock(&block) != field.value)
    return nullptr;
  Value *usual = nullptr;
  for (Value *value : join->incoming_values())
    if (value != field.value && std::exchange(usual, value) &&
        count(join->incoming_values(), value) + 1 != join->getNumIncomingValues())
      return nullptr;
  return usual && dominators.dominates(usual, &block.front()) ? usual : nullptr;
}

} // namespace

bool Importer::importRepair(CallInst &call, Recipe *mask) {
  const BasicBlock &block = *call.getParent();
  if (!mask || !isRare(block) || !onlyComputes(call) || !all_of(call.args(), isNumber))
    return false;
  const SmallVector<Field, 2> fields = fieldsOf(call);
  if (fields.empty())
    return false;

  const DominatorTree &dominators = plan_.analyses.dominators;
  const Loop *home = loops_.getLoopFor(&block);
  const BasicBlock *join = block.getSingleSuccessor();
  const BasicBlock *fork = join ? dominators.getNode(join)->getIDom()->getBlock() : nullptr;
  const bool takesJoins =
      join && loops_.getLoopFor(join) == home && loops_.getLoopFor(fork) == home &&
      all_of(fields, [&](const Field &field) { return usualValueOf(field, block, dominators); });

  Recipes operands;
  for (Value *argument : call.args())
    operands.push_back(valueOf(argument));
  SmallVector<int, 2> numbers;
  for (const Field &field : fields) {
    operands.push_back(takesJoins ? valueOf(usualValueOf(field, block, dominators))
                                  : build_.zero(field.value->getType()));
    numbers.push_back(field.number);
  }
  operands.push_back(mask);
  for (const auto [position, field] : enumerate(fields)) {
    Recipe *repair =
        build_.make(Op::Call, field.value->getType(), operands,
                    {.code = static_cast<unsigned>(position), .origin = &call, .lanes = numbers});
    repair->setMask(takesJoins ? masks_[fork] : mask);
    const Value *standsFor = takesJoins ? field.value->user_back() : field.value;
    values_[standsFor] = repair;
    repaired_.insert(field.value);
    repaired_.insert(standsFor);
  }
  return true;
}

} // namespace lanewise::vectorize
