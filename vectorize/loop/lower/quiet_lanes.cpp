// A lane is idle for an operation if it is past the tail, asleep, or fails a condition under which
// the result is read. It must raise no float flag, which a host may test or have turned into a
// trap.
//
//     q = fdiv a, b                 q = fdiv a, (select c, b, NaN)
//     s = fmul q, k                 s = fmul q, k
//     r = select c, s, 0            r = select c, s, 0
//
// Arithmetic passes a quiet NaN on in silence, whatever its other operands are, so one select
// serves a whole expression. Comparisons and conversions object to NaN, and get zeros. A masked
// load has zeros already, and often needs nothing.
//
// Only idle lanes change. A value is used again only under all the conditions that it was computed
// under, and it is computed for all the lanes of its own region, whichever inner loop asks first.
#include "vectorize/loop/lower/quiet_lanes.hpp"

#include "vectorize/loop/lower/float_state.hpp"
#include "vectorize/loop/lower/quiet_comparison.hpp"
#include "vectorize/target/float_risks.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include <cmath>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isFloat(const Recipe *value) { return value->type()->isFPOrFPVectorTy(); }

Recipe *fenced(Builder &build, Recipe *value) {
  return !isFloat(value) || value->constant() || value->is(Intrinsic::arithmetic_fence)
             ? value
             : build.intrinsic(Intrinsic::arithmetic_fence, {value});
}

/// LLVM would move an operation on a select into the arms, and so into the lanes of the other arm.
Recipe *withSelectHidden(Builder &build, Recipe *value) {
  const Recipe *source = value;
  while (source->isSpeculatable() && !source->is(Op::Select) &&
         !source->is(Intrinsic::arithmetic_fence) && riskOf(*source) == FloatRisk::None &&
         all_of(source->operands().drop_front(), std::mem_fn(&Recipe::constant)))
    source = source->operand(0);
  return source->is(Op::Select) ? fenced(build, value) : value;
}

/// The value of a constant that is the same in all lanes.
std::optional<double> numberIn(const Recipe *value) {
  const Constant *lane = value->constant();
  if (lane && value->type()->isVectorTy())
    lane = lane->getSplatValue();
  const auto *number = dyn_cast_or_null<ConstantFP>(lane);
  return number ? std::optional(number->getValueAPF().convertToDouble()) : std::nullopt;
}

/// The result of arithmetic on numbers that are so tame that it raises no flag, in any type.
std::optional<double> tameResult(const Recipe *model, ArrayRef<double> in) {
  const auto isTame = [](double number) {
    return number == 0 || (std::abs(number) >= 1e-3 && std::abs(number) <= 1e4);
  };
  double result = NAN;
  if (model->is(Op::FAdd) || model->is(Op::FSub))
    result = model->is(Op::FAdd) ? in[0] + in[1] : in[0] - in[1];
  else if (model->is(Op::FMul))
    result = in[0] * in[1];
  else if (model->isMultiplyAdd() && (in[0] == 0 || in[1] == 0))
    result = in[0] * in[1] + in[2];
  else if (in[0] == 0 && (model->is(Op::FDiv) ? in[1] != 0 : in.size() == 1))
    result = 0;
  // Only without rounding is the result sure to be the same at run time.
  const bool isExact = result == 0 ? is_contained(in, 0.0) : is_contained(in, result);
  return isTame(result) && isExact ? std::optional(result) : std::nullopt;
}

/// Adding a modest constant neither overflows nor underflows.
bool addsModestConstant(const Recipe *model, ArrayRef<Recipe *> operands) {
  return (model->is(Op::FAdd) || model->is(Op::FSub)) && model->bits() >= 32 &&
         any_of(operands, [](const Recipe *operand) {
           const double size = std::abs(numberIn(operand).value_or(0));
           return size > 1e-20 && size < 1e20;
         });
}

/// How well an operand is suited to get the NaN. Fresh data is the least likely to lie on a
/// recurrence, and the most likely to be shared.
int suitability(const Recipe *operand) {
  if (operand->constant())
    return 0;
  if (is_contained({Op::Phi, Op::Select, Op::Splat, Op::LiveIn}, operand->op()))
    return 1;
  return is_contained({Op::Load, Op::Extract, Op::Shuffle}, operand->op()) ? 3 : 2;
}

} // namespace

bool staysScalar(const Recipe *recipe, unsigned operand) {
  return recipe->is(Op::Intrinsic)
             ? isVectorIntrinsicWithScalarOpAtArg(recipe->details.code, operand, nullptr)
             : recipe->is(Op::Offset) && operand == 0 && !recipe->operand(0)->varying;
}

Recipe *withIdleLanes(Builder &build, Recipe *mask, Recipe *value, Recipe *idle) {
  // Without the fence, the select would move to the far side of the operation that follows.
  return mask ? fenced(build, build.select(mask, value, idle)) : withSelectHidden(build, value);
}

QuietLanes::QuietLanes(Step &step)
    : step_(step), build_(step.build),
      demand_(step.source, /*runsAhead=*/flagRepairOf(step.source) == FlagRepair::ByRepeating),
      earlyComparisons_(comparisonsToQuiet(step.source)) {}

bool QuietLanes::handles(const Recipe *recipe) const {
  // A loop with wide lanes has no idle ones.
  return !step_.source.hasWideLanes && demand_.follows(recipe) && recipe->isSpeculatable() &&
         !step_.source.serialCycleOf.contains(recipe);
}

Conjunction QuietLanes::contextOf(const Recipe *recipe) const {
  const Recipe *reader = place_;
  while (reader && reader->parent() != recipe->parent())
    reader = reader->parent();
  Conjunction context = demand_.of(recipe);
  if (!reader || step_.source.serialCycleOf.contains(reader))
    return demand_.knownAt(place_, context);
  const ArrayRef<Recipe *> inputs = reader->inputs();
  if (count(inputs, recipe) == 1)
    context = Demand::ofInput(reader, find(inputs, recipe) - inputs.begin(), demand_.of(reader));
  else if (reader->is(Op::Loop) && reader->mask())
    context = conjunctsOf({reader->mask()});
  return demand_.knownAt(reader, context);
}

Recipe *QuietLanes::valueOf(Recipe *recipe, unsigned part) {
  return valueUnder(recipe, part, recipe->parent(), contextOf(recipe));
}

Conjunction QuietLanes::conditionsOf(const Recipe *recipe) const {
  return demand_.knownAt(recipe, demand_.of(recipe));
}

std::optional<Conjunction> QuietLanes::conditionsInCycle(const Recipe *recipe,
                                                         const Conjunction &context) const {
  if (!handles(recipe))
    return std::nullopt;
  const Conjunction conditions = demand_.within(recipe, context);
  return hasAll(contextOf(recipe), conditions) ? std::nullopt : std::optional(conditions);
}

Recipe *QuietLanes::lanesOf(const Recipe *call, unsigned part) {
  const Conjunction conditions = conditionsOf(call);
  Recipe *lanes = step_.active(part, call->mask());
  if (hasAll(call->mask() ? conjunctsOf({call->mask()}) : Conjunction(), conditions))
    return lanes;
  return build_.both(lanes, maskOf(conditions, part, call->parent()));
}

bool QuietLanes::hasOwnCondition(const Recipe *recipe) const {
  return handles(recipe) && riskOf(*recipe) != FloatRisk::None &&
         !demand_.isReadUnder(recipe,
                              place_->mask() ? conjunctsOf({place_->mask()}) : Conjunction());
}

Recipe *QuietLanes::valueUnder(Recipe *recipe, unsigned part, const Recipe *region,
                               Conjunction context) {
  if (part != Step::uniformPart && !recipe->varying)
    return build_.splat(valueUnder(recipe, Step::uniformPart, region, context), step_.width);
  if (!handles(recipe) || step_.known(recipe, part))
    return part == Step::uniformPart ? step_.uniform(recipe) : step_.vector(recipe, part);
  if (recipe->parent() != region)
    context = contextOf(recipe);
  for (const Version &version : versions_[{recipe, part}])
    if (hasAll(context, version.conditions) && build_.isInScope(version.value))
      return version.value;

  context = demand_.within(recipe, context);
  Recipes operands;
  for (auto [index, operand] : enumerate(recipe->operands()))
    operands.push_back(step_.operandOf(recipe, index, part, operands, [&] {
      return valueUnder(operand, staysScalar(recipe, index) ? Step::uniformPart : part,
                        recipe->parent(), Demand::ofInput(recipe, index, context));
    }));
  const bool needsMask = riskOf(*recipe) != FloatRisk::None ||
                         (recipe->is(Op::Select) && isFloat(recipe) && recipe->varying);
  Recipe *value =
      apply(recipe, recipe->varying ? step_.vectorType(recipe->type()) : recipe->type(), operands,
            needsMask ? maskOf(context, part, recipe->parent()) : nullptr, recipe->details);
  versions_[{recipe, part}].push_back({context, value});
  return value;
}

Recipe *QuietLanes::maskOf(const Conjunction &literals, unsigned part, const Recipe *region) {
  const auto varies = [](const Literal &literal) { return literal.condition->varying; };
  if (part == Step::uniformPart && any_of(literals, varies)) {
    Recipe *some = maskOf(literals, 0, region);
    for (unsigned other = 1; other < step_.parts; ++other)
      some = build_.binary(Op::Or, some, maskOf(literals, other, region));
    return build_.any(some);
  }
  Recipe *mask = part == Step::uniformPart ? nullptr : step_.activeIn(region, part);
  Conjunction earlier;
  for (const Literal &literal : literals) {
    Recipe *value = valueUnder(literal.condition, part, region, earlier);
    mask = build_.both(mask, literal.inverted ? build_.invert(value) : value);
    earlier.push_back(literal);
  }
  return mask;
}

std::optional<double> QuietLanes::idleValue(Recipe *value, Recipe *mask) const {
  if (const auto known = idle_.find({value, mask}); known != idle_.end())
    return known->second;
  if (value->is(Op::Load))
    return value->mask() && value->type()->isVectorTy() && implies(value->mask(), mask)
               ? std::optional(0.0)
               : std::nullopt;
  if (!value->is(Op::FNeg) && !value->is(Op::FPExt) && !value->is(Intrinsic::fabs) &&
      !value->is(Intrinsic::copysign))
    return numberIn(value);
  // A zero would have to be fenced ahead of these.
  const auto inner = idleValue(value->operand(0), mask);
  return inner && std::isnan(*inner) ? inner : std::nullopt;
}

Recipe *QuietLanes::withIdleValue(Recipe *value, Recipe *mask, double idle) {
  // A NaN with all bits set takes an `or` in place of a blend.
  Constant *constant = std::isnan(idle) ? Constant::getAllOnesValue(value->type())
                                        : Constant::getNullValue(value->type());
  // AVX-512 makes that one with an instruction that waits for the register's old value.
  if (std::isnan(idle) && step_.target.maskRegisters && value->type()->isVectorTy())
    constant = ConstantFP::getQNaN(value->type());
  Recipe *quiet = idleValue(value, mask) == idle
                      ? fenced(build_, value)
                      : withIdleLanes(build_, mask, value, build_.plan().liveIn(constant));
  idle_[{quiet, mask}] = idle;
  return quiet;
}

/// Returns what the idle lanes of the result will hold.
std::optional<double> QuietLanes::quietArithmetic(const Recipe *model, Recipes &operands,
                                                  Recipe *mask) {
  // A product may be rounded before the sum, and so cannot count on a NaN in the addend.
  const size_t leading = model->isMultiplyAdd() ? 2 : count_if(operands, isFloat);
  SmallVector<double, 3> numbers;
  for (auto [index, operand] : enumerate(operands)) {
    const auto idle = idleValue(operand, mask);
    if (idle && std::isnan(*idle) && index < leading)
      return idle;
    if (idle)
      numbers.push_back(*idle);
  }
  if (const auto result =
          numbers.size() == operands.size() ? tameResult(model, numbers) : std::nullopt) {
    for (Recipe *&operand : operands)
      operand = operand->is(Op::Load) ? fenced(build_, operand) : operand;
    return result;
  }
  if (addsModestConstant(model, operands))
    return std::nullopt;
  Recipe *&chosen = *std::max_element(
      operands.begin(), operands.begin() + leading,
      [](const Recipe *a, const Recipe *b) { return suitability(a) < suitability(b); });
  chosen = withIdleValue(chosen, mask, NAN);
  return NAN;
}

Recipe *QuietLanes::asCompared(Recipe *value, Recipe *mask, const Recipe *comparison) const {
  if (const auto found = compared_.find(value); found != compared_.end())
    for (const Compared &earlier : found->second)
      if ((!comparison || earlier.comparison == comparison) &&
          build_.isInScope(earlier.comparison) && implies(mask, earlier.mask))
        return earlier.value;
  return nullptr;
}

/// A NaN that an earlier comparison has met has raised its flag already.
void QuietLanes::quietOrdering(const Recipe *model, Recipes &operands, Recipe *mask) {
  for (auto [operand, source] : zip_equal(operands, model->operands()))
    if (Recipe *earlier = asCompared(operand, mask))
      operand = earlier;
    else if (!step_.source.isInvariant(source))
      operand = withIdleValue(operand, mask, 0);
}

Recipe *QuietLanes::apply(const Recipe *model, Type *type, Recipes operands, Recipe *mask,
                          const Details &details) {
  if (type->isVectorTy() && is_contained(earlyComparisons_, model))
    return compareQuietly(build_, step_.target, model->predicate(), operands[0], operands[1]);
  const FloatRisk risk = riskOf(*model);
  const Recipes plain = operands;
  std::optional<double> idle;
  if (mask && risk == FloatRisk::Arithmetic)
    idle = quietArithmetic(model, operands, mask);
  else if (mask && risk == FloatRisk::Ordering)
    quietOrdering(model, operands, mask);
  else if (mask && risk == FloatRisk::Conversion)
    operands.front() = withIdleValue(operands.front(), mask, 0);
  for (Recipe *&operand : operands)
    operand = risk == FloatRisk::None ? operand : withSelectHidden(build_, operand);
  // A minimum is one instruction only if it chooses among the very values that it compares.
  if (model->is(Op::Select))
    for (Recipe *&arm : drop_begin(operands))
      if (Recipe *compared = asCompared(arm, mask, operands.front()))
        arm = compared;
  Recipe *value = build_.make(model->op(), type, operands, details);
  if (risk == FloatRisk::Ordering)
    for (auto [original, compared] : zip_equal(plain, operands))
      compared_[original].push_back({mask, compared, value});
  if (idle)
    idle_[{value, mask}] = *idle;
  return value;
}

} // namespace lanewise::vectorize
