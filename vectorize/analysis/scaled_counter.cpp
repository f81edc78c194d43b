#include "vectorize/analysis/scaled_counter.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {

std::optional<ScaledCounter> scaledCounterOf(const LoopPlan &plan, const Address &address) {
  constexpr unsigned maxFraction = 20;
  const Address::Term *term = address.varyingTerm();
  const auto isFixed = [&](const Address::Term &each) {
    return &each == term || plan.isInvariant(each.index);
  };
  if (!term || term->scale <= 0 || !plan.isInvariant(address.base) ||
      !all_of(address.terms, isFixed))
    return std::nullopt;
  Recipe *index = unextended(term->index);
  if (!index->type()->isIntegerTy() || index->bits() > 64)
    return std::nullopt;
  // A mask may stand for part of the shift and of the scale, and for an extension.
  APInt mask = APInt::getAllOnes(index->bits());
  if (index->is(Op::And) && index->operand(1)->integer()) {
    mask = *index->operand(1)->integer();
    index = unextended(index->operand(0));
  }
  std::uint64_t shift = 0;
  if ((index->is(Op::LShr) || index->is(Op::AShr)) && index->operand(1)->integer()) {
    shift = index->operand(1)->integer()->getLimitedValue(64);
    index = unextended(index->operand(0));
  }
  const unsigned cleared = mask.countr_zero();
  const unsigned fraction = shift + cleared;
  if (!index->is(Op::Induction) || index->countsUp() || !mask.isShiftedMask() || fraction == 0 ||
      fraction > maxFraction || term->scale > 64)
    return std::nullopt;
  const auto bits =
      std::min<unsigned>({index->bits() - 1, mask.getActiveBits() + static_cast<unsigned>(shift),
                          mask.getBitWidth() - 1, 48});
  return bits >= 31 ? std::optional(ScaledCounter{index, fraction, term->scale << cleared, bits})
                    : std::nullopt;
}

bool isCutFromCounter(const Recipe *value) {
  if (!is_contained({Op::LShr, Op::AShr, Op::And}, value->op()) || !value->operand(1)->integer())
    return false;
  const Recipe *whole = unextended(value->operand(0));
  return whole->is(Op::Induction) || (value->is(Op::And) && isCutFromCounter(whole));
}

std::optional<Footprint> footprintOfScaled(LoopPlan &plan, Recipe *access) {
  const Address address = Address::of(access->operand(0));
  const auto index =
      plan.iterations && !plan.stretch ? scaledCounterOf(plan, address) : std::nullopt;
  if (!index)
    return std::nullopt;
  ScalarEvolution &evolution = plan.analyses.evolution;
  Builder &build = plan.builder;
  const auto number = [&](std::int64_t value) {
    return evolution.getSCEV(build.index(value)->value);
  };
  const SCEV *base = plan.expressionOf(address.base);
  const SCEV *start = plan.expressionOf(index->counter->operand(0));
  const SCEV *step = plan.expressionOf(index->counter->operand(1));
  if (!base || !start || !step || address.terms.size() != 1)
    return std::nullopt;
  base = AffineAnalysis(evolution, plan.loop).asInteger(base);
  if (isa<SCEVCouldNotCompute>(base))
    return std::nullopt;
  start = evolution.getNoopOrZeroExtend(start, build.intType(64));
  step = evolution.getNoopOrSignExtend(step, build.intType(64));
  const SCEV *repeats = evolution.getAddExpr(plan.iterations, number(-1));
  const SCEV *last = evolution.getAddExpr(start, evolution.getMulExpr(step, repeats));

  constexpr std::int64_t modest = std::int64_t{1} << 30;
  const std::int64_t top = std::int64_t{1} << index->bits;
  for (const auto &[value, bound] : {std::pair(start, top),
                                     {last, top},
                                     {repeats, 4 * modest},
                                     {evolution.getAddExpr(step, number(modest)), 2 * modest}})
    plan.require(build.compare(CmpInst::ICMP_ULT, plan.plan.liveIn(value), bound), "wrap guard");
  const auto placeOf = [&](const SCEV *position, std::int64_t offset) {
    const SCEV *element =
        evolution.getUDivExpr(position, number(std::int64_t{1} << index->fraction));
    return evolution.getAddExpr(base, evolution.getMulExpr(element, number(index->scale)),
                                number(address.constant + offset));
  };
  return Footprint{placeOf(evolution.getUMinExpr(start, last), 0), number(0),
                   placeOf(evolution.getUMaxExpr(start, last), plan.accessOf(access).bytes),
                   number(0)};
}

} // namespace lanewise::vectorize
