// A select has both of its arms computed, where the source had a branch.
//
//     select(c, a / b, 0)   =>   select(c, a / fence(select(c, b, NaN)), 0)
//
// Arithmetic passes a NaN on without raising a flag. What objects to a NaN gets a zero. The lanes
// that the select takes keep their operands.
#include "vectorize/block/quiet/arms.hpp"

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/target/float_risks.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isCopyable(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return isLanewise(value) || (call && call->getIntrinsicID() == Intrinsic::arithmetic_fence);
}

class Quieter {
public:
  Quieter(IRBuilderBase &ir, Value *condition, bool taken, const SmallPtrSetImpl<Value *> &own)
      : ir_(ir), condition_(condition), taken_(taken), own_(own) {}

  Value *quiet(Value *value) {
    if (!own_.contains(value) || !isCopyable(value))
      return value;
    if (Value *known = copies_.lookup(value))
      return known;
    auto &operation = *cast<Instruction>(value);
    SmallVector<Value *, 3> operands;
    for (Value *operand : inputsOf(operation))
      operands.push_back(quiet(operand));
    const FloatRisk risk = riskOf(operation);
    if (risk == FloatRisk::Arithmetic) {
      // A product may be rounded before the sum, and so cannot count on a NaN in the addend.
      const auto leading = MutableArrayRef(operands).take_front(
          isa<CallBase>(operation) && !isMultiplyAdd(&operation) ? 1 : 2);
      if (none_of(leading, [&](Value *operand) { return silent_.contains(operand); })) {
        Value *&chosen = isa<Constant, PHINode>(leading.back()) && !isa<Constant>(leading.front())
                             ? leading.front()
                             : leading.back();
        chosen = withIdleLanes(chosen, Constant::getAllOnesValue(chosen->getType()));
      }
    } else if (risk != FloatRisk::None) {
      for (auto [operand, old] : zip_equal(operands, inputsOf(operation)))
        if (operand->getType()->isFPOrFPVectorTy() &&
            (operand != old || risk == FloatRisk::Conversion ||
             (isa<LoadInst>(operand) && widthOf(operand) == 1)))
          operand = withIdleLanes(operand, Constant::getNullValue(operand->getType()));
    }
    Value *copy = equal(operands, inputsOf(operation)) ? value : copyOf(operation, operands);
    if (risk == FloatRisk::Arithmetic ||
        (isa<UnaryOperator, FPExtInst>(operation) && silent_.contains(operands.front())))
      silent_.insert(copy);
    return copies_[value] = copy;
  }

private:
  Value *withIdleLanes(Value *value, Constant *idle) {
    Value *&quiet = fenced_[{value, idle}];
    if (!quiet)
      quiet = ir_.CreateArithmeticFence(
          ir_.CreateSelect(condition_, taken_ ? value : idle, taken_ ? idle : value),
          value->getType());
    return quiet;
  }

  Value *copyOf(const Instruction &operation, ArrayRef<Value *> operands) {
    Instruction *copy = operation.clone();
    for (const auto [index, operand] : enumerate(operands))
      copy->setOperand(index, operand);
    return ir_.Insert(copy);
  }

  IRBuilderBase &ir_;
  Value *condition_;
  bool taken_;
  const SmallPtrSetImpl<Value *> &own_;
  DenseMap<Value *, Value *> copies_;
  DenseMap<std::pair<Value *, Value *>, Value *> fenced_;
  /// The values that are NaN in all idle lanes.
  SmallPtrSet<Value *, 8> silent_;
};

} // namespace

SmallVector<Instruction *, 8> computedOnlyFor(const Use &arm) {
  SmallSetVector<Instruction *, 8> own;
  const auto servesArm = [&](const Use &use) {
    return &use == &arm || own.contains(cast<Instruction>(use.getUser()));
  };
  constexpr size_t maxOperations = 64;
  for (SmallVector<Value *, 8> pending{arm.get()}; !pending.empty() && own.size() < maxOperations;)
    if (auto *operation = dyn_cast<Instruction>(pending.pop_back_val());
        operation && isCopyable(operation) && all_of(operation->uses(), servesArm) &&
        own.insert(operation))
      append_range(pending, inputsOf(*operation));
  return own.takeVector();
}

Value *quietArm(IRBuilderBase &ir, Value *arm, Value *condition, bool taken,
                const SmallPtrSetImpl<Value *> &own) {
  return Quieter(ir, condition, taken, own).quiet(arm);
}

} // namespace lanewise::vectorize
