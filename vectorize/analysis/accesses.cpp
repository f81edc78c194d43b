#include "vectorize/analysis/accesses.hpp"

#include "vectorize/analysis/shapes.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include "vectorize/plan/masks.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

#include "vectorize/analysis/scaled_counter.hpp"
#include "vectorize/loop/reshape/stretch.hpp"
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

const SCEV *numberIn(const LoopPlan &plan, std::int64_t value) {
  return plan.analyses.evolution.getConstant(plan.builder.intType(64), value, /*isSigned=*/true);
}

/// All of an address but its varying term, as an integer; null unless the loop leaves that alone.
const SCEV *fixedPartOf(const LoopPlan &plan, const Address &address) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  const SCEV *base = plan.expressionOf(address.base);
  if (!base)
    return nullptr;
  SmallVector<const SCEV *, 4> parts{AffineAnalysis(evolution, plan.loop).asInteger(base),
                                     numberIn(plan, address.constant)};
  for (const auto [index, scale] : address.terms) {
    if (index->varying)
      continue;
    const SCEV *expression = plan.expressionOf(index);
    if (!expression)
      return nullptr;
    parts.push_back(evolution.getMulExpr(expression, numberIn(plan, scale)));
  }
  return evolution.getAddExpr(parts);
}

/// Compress is a store indexed by the count of its own mask, and expand is the matching load. The
/// access may also run in every iteration, as in filters without a branch.
void findPacking(LoopPlan &plan, Recipe *recipe, Access &access) {
  const Address address = Address::of(recipe->operand(0));
  const Address::Term *term = address.varyingTerm();
  const auto index = term ? countedIndexOf(term->index) : std::nullopt;
  const auto count = index ? countOf(index->scan) : std::nullopt;
  if (!count || !isInt<16>(count->step) || !isInt<16>(term->scale) ||
      std::abs(count->step * term->scale) < access.bytes || recipe->parent() != plan.body)
    return;
  const SCEV *first = fixedPartOf(plan, address);
  const SCEV *start = plan.expressionOf(index->scan->operand(0));
  if (!first || !start || (index->extension && index->scan->bits() != 32))
    return;

  ScalarEvolution &evolution = plan.analyses.evolution;
  // From `origin`, a value moves by `step` in some iterations, the current one perhaps included.
  const auto reachOf = [&](const SCEV *origin, std::int64_t step, bool isAfter, unsigned size) {
    const std::int64_t down = std::min<std::int64_t>(step, 0);
    const std::int64_t up = std::max<std::int64_t>(step, 0);
    return Footprint{evolution.getAddExpr(origin, numberIn(plan, isAfter ? down : 0)),
                     numberIn(plan, down),
                     evolution.getAddExpr(origin, numberIn(plan, (isAfter ? up : 0) + size)),
                     numberIn(plan, up)};
  };
  const bool isSigned = !index->extension || index->extension->is(Op::SExt);
  start = isSigned ? evolution.getNoopOrSignExtend(start, first->getType())
                   : evolution.getNoopOrZeroExtend(start, first->getType());
  start = evolution.getAddExpr(start, numberIn(plan, index->constant));
  if (index->extension) {
    const std::int64_t low = isSigned ? minIntN(32) : 0;
    plan.assumptions.emplace_back(assume::Fits{reachOf(start, count->step, index->isAfter, 1), low,
                                               low + (std::int64_t{1} << 32)});
  }
  const std::int64_t stride = count->step * term->scale;
  first = evolution.getAddExpr(first, evolution.getMulExpr(start, numberIn(plan, term->scale)));
  access.footprint = reachOf(first, stride, index->isAfter, access.bytes);
  const bool alwaysStores = recipe->is(Op::Store) && !recipe->mask() && !index->isAfter;
  if (alwaysStores || areEquivalent(recipe->mask(), count->mask))
    access.packing =
        Packing{index->scan,
                evolution.getAddExpr(first, numberIn(plan, index->isAfter ? stride : 0)), stride};
}

/// Small constant periods are left out: those arrays are tables in registers.
void findRing(LoopPlan &plan, Recipe *recipe, Access &access) {
  const Address address = Address::of(recipe->operand(0));
  const Address::Term *term = address.varyingTerm();
  if (!term || std::cmp_not_equal(term->scale, access.bytes) || recipe->parent() != plan.body ||
      recipe->mask() || !plan.iterations || !plan.breaks().empty())
    return;
  Recipe *index = term->index->isExtension() ? term->index->operand(0) : term->index;
  if (!is_contained({Op::URem, Op::SRem, Op::And}, index->op()) ||
      !is_contained({32U, 64U}, index->bits()))
    return;
  constexpr unsigned smallPeriod = 32;
  Builder &build = plan.builder;
  Recipe *counter = index->operand(0);
  Recipe *period = index->operand(1);
  if (!counter->countsUp() || !plan.isInvariant(period) ||
      (period->integer() &&
       (period->integer()->ule(smallPeriod) || !period->integer()->isIntN(30))) ||
      (index->is(Op::And) && period->integer() && !period->integer()->isMask()))
    return;
  const SCEV *first = fixedPartOf(plan, address);
  const SCEV *start = plan.expressionOf(counter->operand(0));
  if (!first || !start || !plan.expressionOf(period))
    return;

  ScalarEvolution &evolution = plan.analyses.evolution;
  if (index->is(Op::And)) {
    period = build.add(period, 1);
    plan.require(build.compare(CmpInst::ICMP_EQ, build.binary(Op::And, period, index->operand(1)),
                               build.zero(period->type())),
                 "range guard");
  }
  period = build.resize(period, 64);
  plan.require(build.compare(CmpInst::ICMP_ULT, build.add(period, -1), maxIntN(32)), "range guard");
  start = evolution.getNoopOrZeroExtend(start, first->getType());
  const SCEV *one = numberIn(plan, 1);
  const unsigned bits = index->bits() == 64 ? 62 : 32 - index->is(Op::SRem);
  plan.require(build.compare(CmpInst::ICMP_ULT, plan.plan.liveIn(start), std::int64_t{1} << bits),
               "wrap guard");
  plan.assumptions.emplace_back(assume::Fits{
      {start, one, evolution.getAddExpr(start, one), one}, 0, std::int64_t{1} << bits});
  access.ring = Ring{counter, period};
  access.footprint = {
      first, numberIn(plan, 0),
      evolution.getAddExpr(
          first, evolution.getMulExpr(plan.expressionOf(period), numberIn(plan, access.bytes))),
      numberIn(plan, 0)};
}

bool isSafeEverywhere(const LoopPlan &plan, Recipe *load, const Access &access) {
  if (const auto table = tableOf(plan, load); table && table->boundsIndex)
    return true;
  if (!access.affine || !plan.exits().empty())
    return false;
  Recipes masks;
  for (const auto &[other, info] : plan.accesses)
    if (info.pointer == access.pointer && info.bytes >= access.bytes &&
        other->parent() == load->parent())
      masks.push_back(other->mask());
  return coverAll(masks);
}

/// Requires the bytes at these distances from an address to be in one page, in one iteration.
void requireOnePage(LoopPlan &plan, const Affine &address, const SCEV *iteration, std::int64_t low,
                    std::int64_t high) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  Builder &build = plan.builder;
  Recipe *place = plan.plan.liveIn(
      evolution.getAddExpr(AffineAnalysis(evolution, plan.loop).asInteger(address.start),
                           evolution.getMulExpr(iteration, address.stride)));
  plan.require(build.compare(CmpInst::ICMP_ULT,
                             build.binary(Op::Xor, build.add(place, low), build.add(place, high)),
                             TargetDescription::pageBytes),
               "page guard");
}

/// A field that is read under a condition can be read always, if it lies between two that are.
/// Beside one such field, that is true of all records but the first or the last, which a guard
/// tests.
void unmaskField(LoopPlan &plan, Recipe *load, const Access &access) {
  const auto isRegular = [&](const Recipe *recipe, const Access &info) {
    return info.affine && info.affine->inner.empty() && recipe->parent() == plan.body;
  };
  if (!isRegular(load, access) || !plan.exits().empty())
    return;
  ScalarEvolution &evolution = plan.analyses.evolution;
  // The bytes that are always read, from those of the load.
  std::int64_t low = INT32_MAX;
  std::int64_t high = INT32_MIN;
  for (const auto &[other, info] : plan.accesses) {
    if (!other->is(Op::Load) || other->mask() || other->details.readsAhead ||
        !isRegular(other, info) || info.affine->stride != access.affine->stride)
      continue;
    const auto at = constantOf(evolution.getMinusSCEV(info.affine->start, access.affine->start));
    if (at && std::abs(*at) < maxRecordBytes) {
      low = std::min(low, *at);
      high = std::max(high, *at + info.bytes);
    }
  }
  const std::int64_t bytes = access.bytes;
  if (low <= 0 && high >= bytes) {
    load->setMask(nullptr);
    return;
  }
  const std::int64_t stride = constantOf(access.affine->stride).value_or(0);
  const std::int64_t span = std::max(high, bytes) - std::min<std::int64_t>(low, 0);
  if (low > high || span > std::abs(stride) || std::abs(stride) > maxRecordBytes ||
      (low > 0 && high < bytes) || !load->mask()->varying || !plan.iterations ||
      !plan.analyses.options.readAhead || (plan.stretch && plan.stretch->repeats))
    return;
  const SCEV *exposed = (low > 0) == (stride > 0)
                            ? numberIn(plan, 0)
                            : evolution.getAddExpr(plan.iterations, numberIn(plan, -1));
  requireOnePage(plan, *access.affine, exposed, low > 0 ? 0 : high - 1, low > 0 ? low : bytes - 1);
  load->setMask(nullptr);
  load->details.readsAhead = true;
}

/// A rough test, for footprints that cost a guard of their own.
bool mayOverlapOther(const LoopPlan &plan, const Recipe *access) {
  const auto isRestricted = [&](const Recipe *each) {
    const auto *base =
        dyn_cast<SCEVUnknown>(plan.analyses.evolution.getPointerBase(plan.accessOf(each).pointer));
    const auto *parameter = base ? dyn_cast<Argument>(base->getValue()) : nullptr;
    return parameter && parameter->hasNoAliasAttr();
  };
  return !isRestricted(access) && any_of(make_first_range(plan.accesses), [&](const Recipe *other) {
    return other != access && (other->is(Op::Store) || access->is(Op::Store)) &&
           !isRestricted(other);
  });
}

} // namespace

std::optional<CountedIndex> countedIndexOf(Recipe *index) {
  CountedIndex found{};
  if (index->isExtension())
    found.extension = std::exchange(index, index->operand(0));
  if (index->is(Op::Add) && index->operand(1)->integer() &&
      index->operand(1)->integer()->isSignedIntN(32)) {
    found.constant = index->operand(1)->integer()->getSExtValue();
    index = index->operand(0);
  }
  found.isAfter = !index->is(Op::Before);
  found.scan = found.isAfter ? index : index->operand(0);
  return found.scan->is(Op::Scan) ? std::optional(found) : std::nullopt;
}

void describeAccesses(LoopPlan &plan) {
  plan.forgetErased();
  const AffineAnalysis affine(plan.analyses.evolution, plan.loop);
  for (auto &[recipe, access] : plan.accesses) {
    access.footprint = access.affine ? affine.footprintOf(*access.affine, access.bytes)
                                     : affine.footprintOf(access.pointer, access.bytes);
    if (!access.affine) {
      findPacking(plan, recipe, access);
      findRing(plan, recipe, access);
    }
    if (!access.footprint && mayOverlapOther(plan, recipe))
      access.footprint = footprintOfScaled(plan, recipe);
    if (recipe->is(Op::Load) && recipe->mask() && !access.packing &&
        isSafeEverywhere(plan, recipe, access))
      recipe->setMask(nullptr);
  }
  for (auto &[recipe, access] : plan.accesses)
    if (recipe->is(Op::Load) && recipe->mask())
      unmaskField(plan, recipe, access);
}

} // namespace lanewise::vectorize
