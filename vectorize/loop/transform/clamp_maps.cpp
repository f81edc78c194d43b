// Evaluates a cycle as min(max(phi + term, low), high). That covers a sum with a floor, a ceiling
// or both, in any order and under any conditions. A reset is a floor and a ceiling that are equal.
//
// The map works on signed numbers of at least 32 bits. Narrower values stand for their extensions.
#include "vectorize/loop/transform/composition.hpp"
#include "vectorize/loop/transform/evaluation.hpp"
#include "vectorize/plan/algebra.hpp"
#include "vectorize/plan/combiner.hpp"
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

struct Clamp {
  Recipe *term;
  Recipe *low;
  Recipe *high;
  /// Whether each iteration has a real limit on that side.
  bool hasFloor = false;
  bool hasCeiling = false;
};

using Effect = std::optional<Clamp>;

bool isUnsigned(const Recipe *recipe) {
  return recipe->is(Op::ZExt) || recipe->is(Intrinsic::umin) || recipe->is(Intrinsic::umax) ||
         recipe->is(Intrinsic::uadd_sat) || recipe->is(Intrinsic::usub_sat);
}

class Clamps final : public Evaluation<Clamp> {
public:
  Clamps(Builder &build, Recipe *phi, ArrayRef<Recipe *> cycle, unsigned bits)
      : Evaluation(build, phi, cycle), cycle_(cycle), bits_(bits),
        maps_(build, Algebra::Clamp, 1, build.intType(bits)), conditions_(build),
        isNarrowSigned_(none_of(cycle, [&](const Recipe *recipe) {
          return isUnsigned(recipe) && recipe->operand(0)->bits() < bits;
        })) {}

  std::optional<Composition> run() {
    const Effect clamp = effectOf(phi->operand(1));
    if (!clamp || (clamp->low == maps_.far(false) && clamp->high == maps_.far(true)))
      return std::nullopt;
    // Between two limits, only the first value can be out of range.
    conditions_.assumeSpare(widened(clamp->hasFloor && clamp->hasCeiling ? phi->operand(0) : phi),
                            Maps::spareBitsOfValues);
    return Composition{Algebra::Clamp,
                       {clamp->term, clamp->low, clamp->high},
                       {},
                       isSigned(phi),
                       conditions_.tests};
  }

protected:
  bool admits(const Type *type) const override {
    return type->isIntegerTy() && laneBits(type) >= 8;
  }

  Effect evaluate(Recipe *recipe) override {
    Recipe *zero = build.zero(build.intType(bits_));
    if (recipe == phi)
      return Clamp{zero, maps_.far(false), maps_.far(true)};
    if (!isOnCycle(recipe))
      return Clamp{zero, asLimit(recipe), asLimit(recipe), true, true};
    if (recipe->is(Op::Select))
      return isOnCycle(recipe->operand(0)) ? evaluateTest(recipe) : evaluateChoice(recipe);
    if (recipe->is(Op::Trunc) || recipe->isExtension())
      return evaluateCast(recipe);
    const auto in = recipe->operands();
    if (in.size() != 2 || in[0]->type() != in[1]->type() || isOnCycle(in[0]) == isOnCycle(in[1]))
      return std::nullopt;
    const bool isFirst = isOnCycle(in[0]);
    const Effect before = effectOf(in[isFirst ? 0 : 1]);
    Recipe *other = in[isFirst ? 1 : 0];
    if (!before)
      return std::nullopt;
    if (recipe->is(Op::Intrinsic) && isUnsigned(recipe) == isSigned(recipe))
      for (Recipe *operand : in)
        conditions_.assumeNonNegative(operand);
    const auto combiner = combinerOf(recipe);
    if (const auto wins = combiner ? winningPredicate(*combiner) : std::nullopt)
      return limited(*before, asLimit(other), ICmpInst::isLT(*wins));
    return evaluateSum(recipe, *before, other, isFirst);
  }

private:
  bool isSigned(const Recipe *value) const { return value->bits() == bits_ || isNarrowSigned_; }
  Recipe *widened(Recipe *value) const { return build.resize(value, bits_, isSigned(value)); }

  Recipe *asLimit(Recipe *value) {
    conditions_.assumeSpare(widened(value), Maps::spareBitsOfValues);
    return widened(value);
  }

  /// The numbers that a value of this type can stand for, as `bits` bits.
  ConstantRange rangeOfType(const Recipe *value, unsigned bits) const {
    const ConstantRange all = ConstantRange::getFull(value->bits());
    return isSigned(value) ? all.signExtend(bits) : all.zeroExtend(bits);
  }

  Clamp limited(Clamp clamp, Recipe *limit, bool isCeiling) const {
    const Combiner combiner = isCeiling ? Combiner::SMin : Combiner::SMax;
    if (clamp.high != maps_.far(true))
      clamp.high = combine(build, combiner, clamp.high, limit);
    else if (isCeiling)
      clamp.high = limit;
    if (!isCeiling)
      clamp.low =
          clamp.low == maps_.far(false) ? limit : combine(build, combiner, clamp.low, limit);
    (isCeiling ? clamp.hasCeiling : clamp.hasFloor) = true;
    return clamp;
  }

  Effect evaluateSum(Recipe *sum, Clamp clamp, Recipe *other, bool isFirst) {
    const bool subtracts =
        sum->is(Op::Sub) || sum->is(Intrinsic::ssub_sat) || sum->is(Intrinsic::usub_sat);
    const bool adds =
        sum->is(Op::Add) || sum->is(Intrinsic::sadd_sat) || sum->is(Intrinsic::uadd_sat);
    const bool saturates = sum->is(Op::Intrinsic);
    const bool isNarrow = sum->bits() < bits_;
    if ((!adds && (!subtracts || !isFirst)) ||
        (isNarrow && saturates && isUnsigned(sum) == isSigned(sum)))
      return std::nullopt;
    // Bits that wrap are the same however the term is extended, and small terms have either sign.
    Recipe *term = saturates ? widened(other) : build.resize(other, bits_, /*isSigned=*/true);
    conditions_.assumeSmallTerm(term, cycle_);
    term = subtracts ? build.negate(term) : term;
    clamp.term = plus(build, clamp.term, term, {});
    clamp.low = clamp.low == maps_.far(false) ? clamp.low : build.add(clamp.low, term);
    clamp.high = clamp.high == maps_.far(true) ? clamp.high : build.add(clamp.high, term);
    if (!isNarrow)
      return sum->is(Intrinsic::usub_sat) ? limited(clamp, build.zero(term->type()), false) : clamp;
    const ConstantRange range = rangeOfType(sum, bits_);
    if (!saturates) {
      conditions_.assumeWithin(build.add(widened(sum->operand(isFirst ? 0 : 1)), term), range);
      return clamp;
    }
    const auto end = [&](const APInt &number) {
      Recipe *limit = build.integer(term->type(), number.getSExtValue());
      conditions_.assumeSpare(limit, Maps::spareBitsOfValues);
      return limit;
    };
    return limited(limited(clamp, end(range.getSignedMin()), false), end(range.getSignedMax()),
                   true);
  }

  /// A cast must leave the number as it is.
  Effect evaluateCast(Recipe *cast) {
    Recipe *value = cast->operand(0);
    const Effect effect = effectOf(value);
    if (effect && cast->is(Op::Trunc))
      conditions_.assumeWithin(value, rangeOfType(cast, value->bits()));
    else if (effect && cast->is(Op::SExt) != isSigned(value))
      conditions_.assumeNonNegative(value);
    return effect;
  }

  Effect evaluateChoice(Recipe *select) {
    const Effect taken = effectOf(select->operand(1));
    const Effect other = effectOf(select->operand(2));
    if (!taken || !other)
      return std::nullopt;
    const auto choose = [&](Recipe *Clamp::*part) {
      return build.select(select->operand(0), (*taken).*part, (*other).*part);
    };
    return Clamp{choose(&Clamp::term), choose(&Clamp::low), choose(&Clamp::high),
                 taken->hasFloor && other->hasFloor, taken->hasCeiling && other->hasCeiling};
  }

  /// `x < low ? low : min(x, high)` is a clamp if its limits are in order, and so is its mirror.
  Effect evaluateTest(Recipe *select) {
    const Recipe *test = select->operand(0);
    const bool limitsOnTrue = !isOnCycle(select->operand(1));
    Recipe *limit = select->operand(limitsOnTrue ? 1 : 2);
    Recipe *rest = select->operand(limitsOnTrue ? 2 : 1);
    if (!test->is(Op::Compare) || !ICmpInst::isSigned(test->predicate()) || !isSigned(select) ||
        isOnCycle(limit) || !is_contained(test->operands(), limit))
      return std::nullopt;
    Recipe *value = test->operand(test->operand(0) == limit ? 1 : 0);
    CmpInst::Predicate limits = test->predicate();
    limits = test->operand(0) == limit ? CmpInst::getSwappedPredicate(limits) : limits;
    limits =
        CmpInst::getStrictPredicate(limitsOnTrue ? limits : CmpInst::getInversePredicate(limits));
    const bool isCeiling = limits == CmpInst::ICMP_SGT;
    if (rest != value) {
      if (!rest->is(isCeiling ? Intrinsic::smax : Intrinsic::smin) ||
          !is_contained(rest->operands(), value))
        return std::nullopt;
      conditions_.tests.push_back(build.compare(CmpInst::getNonStrictPredicate(limits), limit,
                                                rest->operand(rest->operand(0) == value ? 1 : 0)));
    }
    const Effect effect = effectOf(rest);
    return effect ? Effect(limited(*effect, asLimit(limit), isCeiling)) : std::nullopt;
  }

  ArrayRef<Recipe *> cycle_;
  unsigned bits_;
  Maps maps_;
  Conditions conditions_;
  bool isNarrowSigned_;
};

} // namespace

std::optional<Composition> clampMapOf(Builder &build, Recipe *phi, ArrayRef<Recipe *> cycle) {
  unsigned bits = 32;
  for (const Recipe *recipe : cycle) {
    if (!recipe->type()->isIntegerTy() || recipe->is(Op::Result))
      return std::nullopt;
    bits = std::max(bits, recipe->bits());
  }
  return bits == 32 || bits == 64 ? Clamps(build, phi, cycle, bits).run() : std::nullopt;
}

} // namespace lanewise::vectorize
