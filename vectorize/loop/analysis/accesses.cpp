#include "vectorize/loop/analysis/accesses.hpp"

#include "vectorize/loop/analysis/shapes.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include "vectorize/plan/masks.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

const SCEV *expressionOf(ScalarEvolution &evolution, const Recipe *liveIn) {
  return liveIn->value ? evolution.getSCEV(liveIn->value) : liveIn->expression;
}

/// Compress is a store indexed by the count of its own mask, and expand is the matching load. The
/// access may also run in every iteration, as in filters without a branch.
void findPacking(LoopPlan &plan, Recipe *recipe, Access &access) {
  const Address address = Address::of(recipe->operand(0));
  const Address::Term *term = address.varyingTerm();
  const auto index = term ? countedIndexOf(term->index) : std::nullopt;
  const auto count = index ? countOf(index->scan) : std::nullopt;
  if (!count || count->step <= 0 || count->step * term->scale != access.bytes ||
      recipe->parent() != plan.body || !address.base->is(Op::LiveIn) ||
      !index->scan->operand(0)->is(Op::LiveIn))
    return;

  ScalarEvolution &evolution = plan.analyses.evolution;
  const auto number = [&](std::int64_t value) {
    return evolution.getConstant(plan.builder.intType(64), value, /*isSigned=*/true);
  };
  const AffineAnalysis affine(evolution, plan.loop);
  const SCEV *first = affine.asInteger(expressionOf(evolution, address.base));
  for (const Address::Term &other : address.terms) {
    if (&other != term && !other.index->is(Op::LiveIn))
      return;
    if (&other != term)
      first = evolution.getAddExpr(
          first, evolution.getMulExpr(expressionOf(evolution, other.index), number(other.scale)));
  }
  const SCEV *start = expressionOf(evolution, index->scan->operand(0));
  const bool isSigned = !index->extension || index->extension->is(Op::SExt);
  start = isSigned ? evolution.getNoopOrSignExtend(start, first->getType())
                   : evolution.getNoopOrZeroExtend(start, first->getType());
  start = evolution.getAddExpr(start, number(index->constant));
  if (index->extension) {
    const unsigned bits = index->scan->bits();
    if (bits != 32)
      return;
    const std::int64_t low = isSigned ? minIntN(bits) : 0;
    plan.assumptions.emplace_back(
        assume::Fits{{start, number(0), evolution.getAddExpr(start, number(count->step + 1)),
                      number(count->step)},
                     low,
                     low + (std::int64_t{1} << bits)});
  }
  first = evolution.getAddExpr(first, number(address.constant),
                               evolution.getMulExpr(start, number(term->scale)));
  const unsigned reach = index->isAfter ? 2 * access.bytes : access.bytes;
  access.footprint = {first, number(0), evolution.getAddExpr(first, number(reach)),
                      number(access.bytes)};
  const bool alwaysStores = recipe->is(Op::Store) && !recipe->mask() && !index->isAfter;
  if (alwaysStores || areEquivalent(recipe->mask(), count->mask))
    access.packing = Packing{index->scan, count->mask};
}

bool isSafeEverywhere(const LoopPlan &plan, Recipe *load, const Access &access) {
  if (const auto table = tableOf(plan, load); table && table->boundsIndex)
    return true;
  return access.affine && plan.exits().empty() && any_of(plan.accesses, [&](const auto &other) {
           return other.second.pointer == access.pointer && other.second.bytes >= access.bytes &&
                  other.first->parent() == load->parent() && !other.first->mask();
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
  plan.accesses.remove_if([](const auto &entry) { return !entry.first->parent(); });
  const AffineAnalysis affine(plan.analyses.evolution, plan.loop);
  for (auto &[recipe, access] : plan.accesses) {
    access.footprint = access.affine ? affine.footprintOf(*access.affine, access.bytes)
                                     : affine.footprintOf(access.pointer, access.bytes);
    if (!access.affine)
      findPacking(plan, recipe, access);
    if (recipe->is(Op::Load) && recipe->mask() && !access.packing &&
        isSafeEverywhere(plan, recipe, access))
      recipe->setMask(nullptr);
  }
}

} // namespace lanewise::vectorize
