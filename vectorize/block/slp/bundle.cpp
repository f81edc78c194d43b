// Lanes need not be spelled alike to share a vector operation:
//
//     [a * 3, b << 1, -c, d]   =>   [a, b, c, d] * [3, 2, -1, 1]
//     [a + b, c - d]           =>   a blend of [a, c] + [b, d] and [a, c] - [b, d]
//
// Each rewriting gives the scalar's exact value, and a pack with one loses its wrap and math flags.
// Floats are copied by adding -0, which keeps the sign of a zero. Arithmetic may change the bits of
// a NaN, so a copied or negated float goes through it only on its way to more arithmetic.
#include "vectorize/block/slp/bundle.hpp"

#include "vectorize/block/lanes/common_form.hpp"
#include "vectorize/target/vector_math.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::slp {
namespace {

using Form = Slot::Form;

/// Whether the two operations come in turns so often that they should share their operands.
bool arePartners(const Instruction &main, const Instruction &other) {
  if (isa<CmpInst>(main) && isa<CmpInst>(other))
    return main.getOperand(0)->getType() == other.getOperand(0)->getType();
  const auto both = [&](unsigned first, unsigned second) {
    return std::minmax({main.getOpcode(), other.getOpcode()}) == std::minmax({first, second});
  };
  const auto isExtreme = [](const Instruction &call) {
    return isa<MinMaxIntrinsic>(call) || match(&call, m_FMinNum(m_Value(), m_Value())) ||
           match(&call, m_FMaxNum(m_Value(), m_Value()));
  };
  return both(Instruction::Add, Instruction::Sub) || both(Instruction::FAdd, Instruction::FSub) ||
         (isExtreme(main) && isExtreme(other));
}

/// LLVM makes an operation unsigned in just those lanes where it knows the sign.
bool differInSign(const Instruction &model, const Instruction &lane) {
  const auto both = [&](unsigned first, unsigned second) {
    return std::minmax({model.getOpcode(), lane.getOpcode()}) == std::minmax({first, second});
  };
  return (both(Instruction::SExt, Instruction::ZExt) ||
          both(Instruction::AShr, Instruction::LShr)) &&
         model.getOperand(0)->getType() == lane.getOperand(0)->getType();
}

Slot slotFor(Value *scalar, ArrayRef<Value *> operands, Form form = Form::Rewritten) {
  Slot slot{.scalar = scalar, .form = form};
  for (Value *operand : operands)
    slot.inputs.push_back({operand});
  return slot;
}

std::optional<Slot> rewriteInteger(const Instruction &model, Instruction &lane) {
  if (const auto operands = rewriteAs(model.getOpcode(), {&lane}))
    return slotFor(&lane, {operands->first.value, operands->second.value});
  Value *condition = nullptr;
  if (isa<SelectInst>(model) && match(&lane, m_ZExtOrSExt(m_Value(condition))) &&
      condition->getType()->isIntegerTy(1))
    return slotFor(&lane,
                   {condition, ConstantInt::getSigned(lane.getType(), isa<ZExtInst>(lane) ? 1 : -1),
                    Constant::getNullValue(lane.getType())});
  return std::nullopt;
}

std::optional<Slot> rewriteFloat(const Instruction &model, Instruction &lane, BundleRules rules) {
  const auto number = [&](double value) { return ConstantFP::get(lane.getType(), value); };
  Value *x = nullptr;
  Value *y = nullptr;
  const APFloat *constant = nullptr;
  if (isMultiplyAdd(&model)) {
    if (match(&lane, m_FMul(m_Value(x), m_Value(y))))
      return slotFor(&lane, {x, y, number(-0.0)});
    if (match(&lane, m_FAdd(m_Value(x), m_Value(y))))
      return slotFor(&lane, {y, number(1), x});
    if (match(&lane, m_FSub(m_Value(x), m_Value(y))))
      return slotFor(&lane, {y, number(-1), x});
  } else if (model.getOpcode() == Instruction::FMul) {
    if (rules.forgetsNanBits && isa<UnaryOperator>(lane))
      return slotFor(&lane, {lane.getOperand(0), number(-1)}, Form::Loose);
  } else if (arePartners(model, lane) && isa<BinaryOperator>(lane) &&
             match(lane.getOperand(1), m_APFloat(constant))) {
    return slotFor(&lane, {lane.getOperand(0), ConstantFP::get(lane.getType(), neg(*constant))});
  }
  return std::nullopt;
}

class Bundler {
public:
  Bundler(ArrayRef<Value *> scalars, BundleRules rules, const Likeness &likeness,
          ValueRanges &ranges, Draft &draft)
      : scalars_(scalars), rules_(rules), likeness_(likeness), ranges_(ranges), draft_(draft) {}

  std::optional<Pack> run() {
    constexpr unsigned maxModels = 4;
    SmallVector<Instruction *, maxModels> models;
    std::optional<Pack> best;
    for (Value *scalar : scalars_) {
      auto *model = dyn_cast<Instruction>(scalar);
      if (!isPackable(model) || any_of(models, [&](const Instruction *earlier) {
            return earlier->getParent() == model->getParent() && isSameOperation(*earlier, *model);
          }))
        continue;
      models.push_back(model);
      Pack pack = isa<PHINode>(model) ? packPhis(*cast<PHINode>(model)) : packLike(*model);
      if (pack.slots.size() > 1 && (!best || merit(pack) > merit(*best)))
        best = std::move(pack);
      if (models.size() == maxModels ||
          (best && merit(*best) == static_cast<double>(scalars_.size())))
        break;
    }
    if (best && best->kind == Pack::Kind::Operation)
      orient(*best);
    return best;
  }

private:
  static double merit(const Pack &pack) {
    double total = 0;
    for (const Slot &slot : pack.slots)
      total += (slot.form == Form::Same ? 1 : 0.95) - (slot.form == Form::Copy ? 0.15 : 0) -
               (slot.isAlternate ? 0.1 : 0);
    return total;
  }

  bool isPackable(Instruction *instruction) const {
    if (!instruction)
      return false;
    if (isa<PHINode>(instruction))
      return !instruction->getType()->isIntegerTy(1) && draft_.canFeed(*cast<PHINode>(instruction));
    // No such division can trap, wherever it is moved.
    if (const APInt *divisor = nullptr; instruction->isIntDivRem())
      return match(instruction->getOperand(1), m_APInt(divisor)) && !divisor->isZero() &&
             !divisor->isAllOnes();
    const auto *call = dyn_cast<CallInst>(instruction);
    return isLanewise(instruction) || (call && rules_.vectorMath && call->doesNotAccessMemory() &&
                                       !mathFunctionOf(*call).empty());
  }

  /// Rewritten floats are exact only where subnormals are not flushed.
  static bool keepsSubnormals(const Instruction &model) {
    return model.getFunction()->getDenormalMode(model.getType()->getFltSemantics()) ==
           DenormalMode::getIEEE();
  }

  std::optional<Slot> view(Instruction &model, Value *scalar) const {
    auto *lane = dyn_cast<Instruction>(scalar);
    if (!isPackable(lane) || lane->getParent() != model.getParent())
      return std::nullopt;
    if (isSameOperation(model, *lane))
      return slotFor(lane, SmallVector<Value *, 3>(inputsOf(*lane)), Form::Same);
    if (const auto *compare = dyn_cast<CmpInst>(lane);
        compare && arePartners(model, *lane) &&
        compare->getSwappedPredicate() == cast<CmpInst>(model).getPredicate())
      return slotFor(lane, {lane->getOperand(1), lane->getOperand(0)}, Form::Same);
    if (differInSign(model, *lane) && ranges_.of(lane->getOperand(0)).isAllNonNegative())
      return slotFor(lane, SmallVector<Value *, 3>(lane->operand_values()));
    if (model.getType()->isIntegerTy())
      return rewriteInteger(model, *lane);
    return keepsSubnormals(model) ? rewriteFloat(model, *lane, rules_) : std::nullopt;
  }

  /// A scalar is copied through the operation if it resembles an operand of the real lanes.
  std::optional<Slot> copy(const Pack &pack, Value *scalar, const Slot &beside) const {
    const Instruction &model = *pack.state.main();
    Type *type = model.getType();
    if (const auto *lane = dyn_cast<Instruction>(scalar);
        lane && !draft_.dominators().dominates(lane->getParent(), model.getParent()))
      return std::nullopt;
    const auto resembles = [&](unsigned operand) {
      return likeness_.of(scalar, beside.inputs[operand].scalar, 2) >= Likeness::good;
    };
    if (isa<UnaryOperator>(model))
      return resembles(0) ? std::optional(slotFor(scalar, {scalar}, Form::Copy)) : std::nullopt;
    if (match(&model, m_Intrinsic<Intrinsic::abs>()) && ranges_.of(scalar).isAllNonNegative() &&
        resembles(0))
      return slotFor(scalar, {scalar, model.getOperand(1)}, Form::Copy);
    if (type->isFloatingPointTy() && !keepsSubnormals(model))
      return std::nullopt;
    if (isMultiplyAdd(&model) && rules_.forgetsNanBits && resembles(2))
      return slotFor(scalar, {ConstantFP::get(type, -0.0), ConstantFP::get(type, 0.0), scalar},
                     Form::Copy);
    Constant *identity = isa<BinaryOperator>(model)
                             ? ConstantExpr::getBinOpIdentity(model.getOpcode(), type, true)
                             : nullptr;
    if (identity && (resembles(0) || (model.isCommutative() && resembles(1))))
      return slotFor(scalar, {scalar, identity}, Form::Copy);
    return std::nullopt;
  }

  /// Any two binary operations can take turns, if their operands belong together.
  bool canAlternate(const Slot &beside, const Instruction &main, Instruction &other) const {
    const auto isPlain = [](const Instruction &operation) {
      return isa<BinaryOperator>(operation) && !operation.isIntDivRem();
    };
    return isPlain(main) && isPlain(other) && all_of(seq(2U), [&](unsigned operand) {
             return likeness_.of(other.getOperand(operand), beside.inputs[operand].scalar, 2) >=
                    Likeness::good;
           });
  }

  Pack packLike(Instruction &model) const {
    Pack pack{.state = BundleState(&model)};
    SmallVector<std::optional<Slot>, 16> slots;
    for (Value *scalar : scalars_)
      slots.push_back(view(model, scalar));
    const auto alternateIf = [&](function_ref<bool(Instruction &)> suits) {
      for (auto [scalar, slot] : zip_equal(scalars_, slots)) {
        auto *lane = dyn_cast<Instruction>(scalar);
        if (slot || !isPackable(lane) || lane->getParent() != model.getParent())
          continue;
        if (!pack.state.alternate() && suits(*lane))
          pack.state = BundleState(&model, lane);
        if (pack.state.alternate())
          slot = view(*pack.state.alternate(), lane);
        if (slot)
          slot->isAlternate = true;
      }
    };
    alternateIf([&](Instruction &lane) { return arePartners(model, lane); });
    const Slot first = *view(model, &model);
    const Slot *beside = &first;
    for (auto [scalar, slot] : zip_equal(scalars_, slots)) {
      if (!slot)
        slot = copy(pack, scalar, *beside);
      else if (!slot->isAlternate)
        beside = &*slot;
    }
    alternateIf([&](Instruction &lane) { return canAlternate(first, model, lane); });

    // A lane cannot wait for another lane of its own vector.
    SmallPtrSet<const Value *, 16> computed;
    for (const std::optional<Slot> &slot : slots)
      if (slot && slot->form != Form::Copy)
        computed.insert(slot->scalar);
    for (std::optional<Slot> &slot : slots)
      if (slot &&
          none_of(slot->inputs, [&](Input input) { return computed.contains(input.scalar); }))
        pack.slots.push_back(std::move(*slot));
    if (all_of(pack.slots, [](const Slot &slot) { return slot.form == Form::Copy; }))
      pack.slots.clear();
    pack.blendsCopies = isa<UnaryOperator>(model) ||
                        (model.getType()->isFloatingPointTy() && !rules_.forgetsNanBits);
    return pack;
  }

  Pack packPhis(PHINode &model) const {
    Pack pack{.kind = Pack::Kind::Phi, .state = BundleState(&model)};
    for (Value *scalar : scalars_)
      if (auto *phi = dyn_cast<PHINode>(scalar); phi && phi->getParent() == model.getParent()) {
        Slot &slot = pack.slots.emplace_back(Slot{.scalar = phi});
        for (const BasicBlock *from : model.blocks())
          slot.inputs.push_back({phi->getIncomingValueForBlock(from)});
      }
    return pack;
  }

  /// A scalar for minus `value`, placed before `user`, that fits in a pack of products.
  Value *negated(Value *value, Instruction *user) const {
    IRBuilderBase &ir = draft_.at(user);
    Value *factor = nullptr;
    const APInt *number = nullptr;
    if (value->getType()->isFloatingPointTy())
      return ir.CreateFNeg(value);
    if (match(value, m_Mul(m_Value(factor), m_APInt(number))))
      return ir.CreateMul(factor, ir.getInt(-*number));
    return ir.CreateNeg(value);
  }

  void orient(Pack &pack) const {
    const Instruction *main = pack.state.main();
    const Instruction *alternate = pack.state.alternate();
    if (pack.operandCount() < 2 || isa<SelectInst>(main) ||
        main->getOperand(0)->getType() != main->getOperand(1)->getType())
      return;
    SmallVector<Likeness::Pair, 16> pairs;
    for (const Slot &slot : pack.slots) {
      const Instruction *operation = slot.isAlternate ? alternate : main;
      const auto *compare = dyn_cast<CmpInst>(operation);
      const bool commutes = compare ? compare->isCommutative() : operation->isCommutative();
      pairs.push_back({slot.inputs[0].scalar, slot.inputs[1].scalar,
                       commutes && (slot.form != Form::Copy || !pack.blendsCopies)});
    }
    likeness_.orient(pairs);
    const bool addsAndSubtracts =
        alternate && isa<BinaryOperator>(main) && arePartners(*main, *alternate);
    for (auto [slot, pair] : zip_equal(pack.slots, pairs)) {
      // a - b is -b + a.
      if (pair.isBackward && addsAndSubtracts && slot.form == Form::Same) {
        pair = {negated(pair.right, cast<Instruction>(slot.scalar)), pair.left, true};
        slot.isAlternate = !slot.isAlternate;
        slot.form = Form::Rewritten;
      }
      slot.inputs[0] = {pair.left};
      slot.inputs[1] = {pair.right};
    }
  }

  ArrayRef<Value *> scalars_;
  BundleRules rules_;
  const Likeness &likeness_;
  ValueRanges &ranges_;
  Draft &draft_;
};

} // namespace

std::optional<Pack> bundle(ArrayRef<Value *> scalars, BundleRules rules, const Likeness &likeness,
                           ValueRanges &ranges, Draft &draft) {
  return Bundler(scalars, rules, likeness, ranges, draft).run();
}

} // namespace lanewise::vectorize::slp
