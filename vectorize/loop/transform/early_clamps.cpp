// Moves a choice of constants ahead of the conversion that it guards.
//
//     x > 127 ? 127 : x < -128 ? -128 : (int8_t)rintf(x)        (int8_t)rintf(min(max(x, -128),
//     127))
//
// A minimum is one instruction, and leaves no masks to be narrowed and no lanes to be kept quiet.
//
// The conditions only compare x with constants, so they are the same all through each range between
// those. It is thus enough to try the limits, their neighbours and a NaN.
#include "vectorize/loop/transform/selects.hpp"
#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned maxDepth = 8;

const APFloat *numberIn(const Recipe *value) {
  const auto *number = dyn_cast_or_null<ConstantFP>(value->constant());
  return number ? &number->getValueAPF() : nullptr;
}

bool rounds(const Recipe *recipe) {

  return recipe->is(Op::Intrinsic) &&
         is_contained<Intrinsic::ID>({Intrinsic::rint, Intrinsic::nearbyint, Intrinsic::roundeven,
                                      Intrinsic::round, Intrinsic::floor, Intrinsic::ceil,
                                      Intrinsic::trunc},
                                     recipe->details.code);
}

class Clamp {
public:
  Clamp(LoopPlan &plan, Recipe *root) : plan_(plan), build_(plan.builder), root_(root) {}

  /// Null unless the select is such a choice.
  Recipe *rewrite() {
    if (!readArms(root_, 0) || !function_ || (function_ == input_ && low_ == high_))
      return nullptr;
    const APFloat &low = *numberIn(low_);
    const APFloat &high = *numberIn(high_);
    const APFloat nan = APFloat::getQNaN(low.getSemantics());
    const bool hasLow = armAt(beside(low, /*below=*/true)) != function_;
    const bool hasHigh = armAt(beside(high, /*below=*/false)) != function_;
    const bool isOneLimit = low_ == high_;
    if (isOneLimit ? hasLow == hasHigh
                   : !hasLow || !hasHigh || armAt(beside(low, false)) != function_)
      return nullptr;
    const auto limited = [&](Recipe *value, Recipe *limit, CmpInst::Predicate beyond) {
      const bool takesNaN = armAt(nan) != function_ && armAt(nan) == functionAt(*numberIn(limit));
      return takesNaN
                 ? build_.select(build_.compare(CmpInst::getSwappedPredicate(beyond), value, limit),
                                 value, limit)
                 : build_.select(build_.compare(beyond, value, limit), limit, value);
    };

    const auto clamped = [&](Recipe *value) {
      value = hasLow ? limited(value, low_, CmpInst::FCMP_OLT) : value;
      return hasHigh ? limited(value, high_, CmpInst::FCMP_OGT) : value;
    };
    for (const APFloat &sample :
         {low, high, low.isZero() ? -low : low, high.isZero() ? -high : high, beside(low, true),
          beside(high, false), nan}) {
      const Recipe *arm = armAt(sample);
      const APFloat &inside = *numberIn(clamped(constant(sample)));
      if (!arm || (arm == function_ ? !inside.bitwiseIsEqual(sample) : arm != functionAt(inside)))
        return nullptr;
    }
    return with(function_, clamped(input_), 0);
  }

private:
  static APFloat beside(APFloat number, bool below) {
    // LLVM does not fold comparisons of denormal numbers.
    if (number.isZero())
      return APFloat::getSmallestNormalized(number.getSemantics(), below);
    number.next(below);
    return number;
  }

  Recipe *constant(const APFloat &number) const {
    return plan_.plan.liveIn(ConstantFP::get(plan_.plan.context(), number));
  }

  bool readCondition(Recipe *condition, unsigned depth) {
    if (condition->constant())
      return true;
    if (depth == maxDepth || plan_.serialCycleOf.contains(condition))
      return false;
    if (!condition->is(Op::Compare))
      return is_contained({Op::Select, Op::And, Op::Or, Op::Xor}, condition->op()) &&
             all_of(condition->operands(),
                    [&](Recipe *part) { return readCondition(part, depth + 1); });
    Recipe *limit = condition->operand(1);
    const APFloat *number = numberIn(limit);
    if (!number || !(number->isNormal() || number->isZero()) || number->isSmallestNormalized() ||
        (input_ && input_ != condition->operand(0)))
      return false;
    input_ = condition->operand(0);
    if (!low_)
      low_ = high_ = limit;
    else if (low_ == high_ && *number != *numberIn(low_))
      (*number < *numberIn(low_) ? low_ : high_) = limit;
    return limit == low_ || limit == high_;
  }

  bool readArms(Recipe *value, unsigned depth) {
    if (value->constant())
      return true;
    if (!value->is(Op::Select) || value == input_)
      return !std::exchange(function_, value);
    return depth < maxDepth && (value == root_ || value->users().size() == 1) &&
           readCondition(value->operand(0), 0) && readArms(value->operand(1), depth + 1) &&
           readArms(value->operand(2), depth + 1);
  }

  /// `value` with another input. Null if it depends on anything else, or if a constant input gives
  /// a result that could depend on the rounding mode or raise a flag.
  Recipe *with(Recipe *value, Recipe *input, unsigned depth) {
    if (value == input_ || value->constant())
      return value == input_ ? input : value;
    if (depth == maxDepth || !value->isSpeculatable() || plan_.serialCycleOf.contains(value))
      return nullptr;
    const Recipes operands = map_to_vector<4>(
        value->operands(), [&](Recipe *operand) { return with(operand, input, depth + 1); });
    if (is_contained(operands, nullptr))
      return nullptr;
    if (!input->constant())
      return build_.make(value->op(), value->type(), operands, value->details);
    const APFloat *first = numberIn(operands.front());
    if (rounds(value))
      return first && first->isInteger() ? operands.front() : nullptr;
    if (value->is(Intrinsic::lrint) || value->is(Intrinsic::llrint))
      return first && first->isInteger() ? build_.cast(Op::FPToSI, operands.front(), value->type())
                                         : nullptr;
    if (value->is(Op::Intrinsic) ||
        (value->type()->isFloatingPointTy() && !isExact(value, operands)))
      return nullptr;
    Recipe *folded = build_.make(value->op(), value->type(), operands, value->details);
    return isa_and_nonnull<ConstantInt, ConstantFP>(folded->constant()) ? folded : nullptr;
  }

  static bool isExact(const Recipe *operation, ArrayRef<Recipe *> operands) {
    if (!operation->is(Op::FAdd) && !operation->is(Op::FMul))
      return operation->is(Op::FPExt) || operation->is(Op::Select);
    if (!numberIn(operands[0]) || !numberIn(operands[1]))
      return false;
    APFloat result = *numberIn(operands[0]);
    const APFloat &other = *numberIn(operands[1]);
    return (operation->is(Op::FAdd)
                ? result.add(other, APFloat::rmNearestTiesToEven)
                : result.multiply(other, APFloat::rmNearestTiesToEven)) == APFloat::opOK &&
           (result.isNormal() || (result.isZero() && operation->is(Op::FMul)));
  }

  Recipe *functionAt(const APFloat &number) { return with(function_, constant(number), 0); }

  Recipe *armAt(const APFloat &number) {
    Recipe *arm = root_;
    while (arm != function_ && arm->is(Op::Select)) {
      const Recipe *holds = with(arm->operand(0), constant(number), 0);
      if (!holds)
        return nullptr;
      arm = arm->operand(holds->isZero() ? 2 : 1);
    }
    return arm;
  }

  LoopPlan &plan_;
  Builder &build_;
  Recipe *root_;
  Recipe *input_ = nullptr;
  /// The one arm that is no constant.
  Recipe *function_ = nullptr;
  Recipe *low_ = nullptr;
  Recipe *high_ = nullptr;
};

} // namespace

void fuseRoundings(LoopPlan &plan) {
  const TargetDescription &target = plan.analyses.target;
  Builder &build = plan.builder;
  for (Recipe *recipe : recipesIn(plan.body)) {
    const unsigned mostBits = recipe->is(Op::FPToSI) ? 32 : 16;
    if ((!recipe->is(Op::FPToSI) && !recipe->is(Op::FPToUI)) || recipe->bits() > mostBits ||
        recipe->bits() < 8 || target.neon || plan.hasWideLanes ||
        plan.serialCycleOf.contains(recipe))
      continue;
    const Recipe *rounded = recipe->operand(0);
    if (!rounded->is(Intrinsic::rint) || rounded->bits() < 32)
      continue;
    build.moveBefore(recipe);
    Recipe *value = build.make(Op::Intrinsic, build.intType(32), rounded->operands(),
                               {.code = Intrinsic::lrint, .origin = recipe->details.origin});
    // A result that does not fit is undefined, and packs that saturate are the quickest.
    if (const unsigned bits = recipe->bits(); bits < 32 && !target.maskRegisters) {
      const bool isSigned = recipe->is(Op::FPToSI);
      const std::int64_t highest = isSigned ? maxIntN(bits) : maxIntN(bits + 1);
      value = build.intrinsic(Intrinsic::smin, {value, build.integer(value->type(), highest)});
      value = build.intrinsic(Intrinsic::smax,
                              {value, build.integer(value->type(), isSigned ? minIntN(bits) : 0)});
    }
    recipe->replaceAllUsesWith(build.resize(value, recipe->bits()));
  }
}

void sinkClamps(LoopPlan &plan) {
  const auto recipes = recipesIn(plan.body);
  for (Recipe *recipe : reverse(recipes)) {
    if (!recipe->parent() || !recipe->is(Op::Select) || !recipe->varying || recipe->bits() == 1 ||
        plan.serialCycleOf.contains(recipe))
      continue;
    plan.builder.moveBefore(recipe);
    if (Recipe *clamped = Clamp(plan, recipe).rewrite()) {
      recipe->replaceAllUsesWith(clamped);
      plan.prune();
      plan.credit("early clamp");
    }
  }
}

} // namespace lanewise::vectorize
