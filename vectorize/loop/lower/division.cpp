// Neither x86 nor NEON divides vectors of integers. No form here raises a flag for an idle lane
// that stays raised.
//
// A uniform divisor becomes a multiplication by a scaled reciprocal (Granlund and Montgomery,
// 1994). A varying one of up to 32 bits becomes a floating-point division: the operands are exact
// in the float type, and the quotient's rounding error is too small to carry it to the next
// integer.
#include "vectorize/loop/lower/float_state.hpp"
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/wide_products.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// n / d is (t + ((n - t) >> first)) >> second, where t is the high half of n * factor.
struct Reciprocal {
  Recipe *factor;
  Recipe *first;
  Recipe *second;
};

Reciprocal reciprocalOf(Builder &build, Recipe *divisor) {
  const unsigned bits = divisor->bits();
  Recipe *one = build.integer(divisor->type(), 1);
  divisor = build.intrinsic(Intrinsic::umax, {build.freeze(divisor), one});
  Recipe *log =
      build.sub(build.integer(divisor->type(), bits),
                build.intrinsic(Intrinsic::ctlz, {build.sub(divisor, 1), build.boolean(false)}));
  const auto wide = [&](Recipe *value) { return build.resize(value, 2 * bits); };
  Recipe *excess = build.sub(build.binary(Op::Shl, wide(one), wide(log)), wide(divisor));
  Recipe *scaled = build.binary(Op::UDiv, build.binary(Op::Shl, excess, bits), wide(divisor));
  Recipe *first = build.intrinsic(Intrinsic::umin, {log, one});
  return {build.add(build.resize(scaled, bits), 1), first, build.sub(log, first)};
}

Recipes divideByUniform(Step &step, Recipe *division, bool isSigned) {
  Builder &build = step.build;
  const auto magnitude = [&](Recipe *value) {
    return isSigned ? build.intrinsic(Intrinsic::abs, {value, build.boolean(false)}) : value;
  };
  Recipe *divisor = step.uniform(division->operand(1));
  Reciprocal reciprocal{};
  const auto prepare = [&] {
    reciprocal = reciprocalOf(build, magnitude(divisor));
    return divisor;
  };
  if (divisor->isInside(step.loop()))
    prepare();
  else
    build.ahead(step.loop(), prepare);
  const auto spread = [&](Recipe *value) { return build.splat(value, step.width); };
  return step.eachPart([&](unsigned part) {
    Recipe *dividend = step.vector(division->operand(0), part);
    Recipe *size = magnitude(dividend);
    Recipe *high = wholeProduct(build, size, spread(reciprocal.factor)).high;
    Recipe *half = build.binary(Op::LShr, build.sub(size, high), spread(reciprocal.first));
    Recipe *quotient = build.binary(Op::LShr, build.add(half, high), spread(reciprocal.second));
    if (!isSigned)
      return quotient;
    Recipe *sign = build.binary(Op::AShr, build.binary(Op::Xor, dividend, spread(divisor)),
                                dividend->bits() - 1);
    return build.sub(build.binary(Op::Xor, quotient, sign), sign);
  });
}

Recipes divideAsFloats(Step &step, Recipe *division, bool isSigned) {
  Builder &build = step.build;
  const unsigned bits = division->bits();
  LLVMContext &context = build.plan().context();
  Type *real = bits <= 16 ? Type::getFloatTy(context) : Type::getDoubleTy(context);
  const bool viaSigned = isSigned || bits < 32;
  const bool keepsFlags = flagRepairOf(step.source) != FlagRepair::AfterLoop;
  return step.eachPart([&](unsigned part) {
    const auto toReal = [&](Recipe *operand) {
      return build.cast(viaSigned ? Op::SIToFP : Op::UIToFP,
                        build.resize(step.vector(operand, part), 32, isSigned), real);
    };
    Recipe *dividend = toReal(division->operand(0));
    Recipe *divisor = toReal(division->operand(1));
    if (keepsFlags)
      divisor = withIdleLanes(build, step.active(part, division->mask()), divisor,
                              oneOf(build, divisor->type()));
    Recipe *quotient = build.binary(Op::FDiv, dividend, divisor);
    return build.resize(
        build.cast(viaSigned ? Op::FPToSI : Op::FPToUI, quotient, build.intType(32)), bits);
  });
}

bool hasUniformDivisor(const Recipe &division) {
  return !division.operand(1)->varying && is_contained({8U, 16U, 32U, 64U}, division.bits());
}

} // namespace

bool dividesAsFloats(const LoopPlan &source, const Recipe &recipe) {
  return recipe.isDivision() && !recipe.isSpeculatable() && recipe.varying && recipe.bits() <= 32 &&
         !hasUniformDivisor(recipe) && !source.serialCycleOf.contains(&recipe);
}

bool isWideDivision(const Step &step, const Recipe &recipe) {
  if (!recipe.isDivision() || !recipe.varying || recipe.bits() != 64 || step.width == 1)
    return false;
  const APInt *divisor = recipe.operand(1)->integer();
  const bool isSigned = recipe.is(Op::SDiv) || recipe.is(Op::SRem);
  return divisor && !(isSigned ? divisor->abs() : *divisor).isPowerOf2();
}

void lowerDivision(Step &step, Recipe *division) {
  const bool isUniform = hasUniformDivisor(*division);
  if (!isUniform && division->bits() > 32) {
    replicate(step, division);
    return;
  }
  const bool isSigned = division->is(Op::SDiv) || division->is(Op::SRem);
  Recipes values = isUniform ? divideByUniform(step, division, isSigned)
                             : divideAsFloats(step, division, isSigned);
  step.note(isUniform ? "division by multiplication" : "division in floating point",
            values.front());
  if (division->is(Op::URem) || division->is(Op::SRem))
    for (auto [part, value] : enumerate(values))
      value = step.build.sub(step.vector(division->operand(0), part),
                             step.build.mul(value, step.vector(division->operand(1), part)));
  step.define(division, values);
}

} // namespace lanewise::vectorize
