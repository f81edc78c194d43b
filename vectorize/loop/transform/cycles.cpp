// Classifies the cycles that pass through the loop's phis.
//
//     s = phi 0, t                   t = scan add 0, x where m
//     t = select m, s + x, s         s = before t
//
// No shape of loop is matched. Each value on a cycle is rewritten, from the phi onwards, as a
// function of the phi and of values off the cycle. If that function stays within one associative
// operator, or stays affine, then whole iterations compose in any grouping, which is what a scan
// needs. Floats qualify only where their flags allow reassociation, or where the operator selects.
#include "vectorize/loop/transform/cycles.hpp"

#include "vectorize/analysis/demand.hpp"
#include "vectorize/analysis/graph.hpp"
#include "vectorize/loop/transform/recurrence.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/masks.hpp"

#include "vectorize/loop/transform/composition.hpp"
#include "vectorize/loop/transform/safe_sums.hpp"
#include <llvm/ADT/SmallPtrSet.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Moves the conditions out of a term that is either zero or one constant.
std::optional<std::pair<Recipe *, Recipe *>> splitCount(Builder &build, Recipe *term,
                                                        unsigned depth = 0) {
  constexpr unsigned maxDepth = 4;
  if (term->integer())
    return std::pair(build.boolean(!term->isZero()), term);
  if (term->isExtension() && term->operand(0)->bits() == 1)
    return std::pair(term->operand(0), build.integer(term->type(), term->is(Op::ZExt) ? 1 : -1));
  if (depth == maxDepth)
    return std::nullopt;
  const bool isScaled = (term->is(Op::Mul) || term->is(Op::Shl)) && term->operand(1)->integer();
  const bool isNegated = term->is(Op::Sub) && term->operand(0)->isZero();
  if (isScaled || isNegated || term->isExtension()) {
    const unsigned counted = isNegated ? 1 : 0;
    auto count = splitCount(build, term->operand(counted), depth + 1);
    if (!count)
      return std::nullopt;
    Recipes operands(term->operands());
    operands[counted] = count->second;
    return std::pair(count->first, build.make(term->op(), term->type(), operands));
  }
  if (!term->is(Op::Select))
    return std::nullopt;
  const auto taken = splitCount(build, term->operand(1), depth + 1);
  const auto other = splitCount(build, term->operand(2), depth + 1);
  if (!taken || !other ||
      (taken->second != other->second && !taken->second->isZero() && !other->second->isZero()))
    return std::nullopt;
  return std::pair(build.select(term->operand(0), taken->first, other->first),
                   taken->second->isZero() ? other->second : taken->second);
}

/// Returns the scan, or the induction that it turns out to be.
Recipe *replaceWithScan(LoopPlan &plan, Recipe *phi, Recurrence recurrence) {
  Builder &build = plan.builder;
  if (recurrence.combiner == Combiner::Add && recurrence.link->isAllOnes())
    if (const auto count = splitCount(build, recurrence.term)) {
      recurrence.mask = build.both(recurrence.mask, count->first);
      recurrence.term = count->second;
    }
  Recipe *initial = recurrence.initial ? recurrence.initial : phi->operand(0);
  if (recurrence.condition)
    plan.require(recurrence.condition, "range guard");
  if (recurrence.needsNumbers || recurrence.needsNumberAtStart)
    plan.require(build.compare(CmpInst::FCMP_ORD, initial, initial), "NaN guard");
  if (recurrence.needsNumbers)
    build
        .breakIf(build.both(recurrence.mask,
                            build.compare(CmpInst::FCMP_UNO, recurrence.term, recurrence.term)))
        ->details.code = LoopPlan::bailOut;

  if (recurrence.term->type() != initial->type())
    recurrence.view = {{std::exchange(initial, build.index(0))},
                       [](Builder &build, Recipe *bytes, ArrayRef<Recipe *> start) {
                         return build.offset(start[0], bytes);
                       }};
  const bool isInduction = recurrence.combiner == Combiner::Add && recurrence.link->isAllOnes() &&
                           (!recurrence.mask || recurrence.mask->isAllOnes()) &&
                           plan.isInvariant(recurrence.term) && initial->bits() >= 8 &&
                           initial->bits() <= 64;
  Recipe *before = nullptr;
  Recipe *after = nullptr;
  if (isInduction) {
    before = build.make(Op::Induction, initial->type(), {initial, recurrence.term});
    after = build.make(Op::Induction, initial->type(),
                       {build.add(initial, recurrence.term), recurrence.term});
  } else {
    after =
        build.make(Op::Scan, initial->type(), {initial, recurrence.term, recurrence.link},
                   {.code = static_cast<unsigned>(recurrence.combiner), .math = recurrence.math});
    after->setMask(recurrence.mask);
    before = build.make(Op::Before, after->type(), {after});
  }
  for (Carried &carried : plan.carried)
    if (carried.recipe == phi)
      carried = {carried.phi, isInduction ? before : after, carried.initial, recurrence.view};
  for (const auto &[old, state] : {std::pair(phi->operand(1), after), std::pair(phi, before)}) {
    Recipe *value = recurrence.view.of(build, state);
    if (recurrence.isNonNegative && value->is(Op::Trunc))
      for (Recipe *user : Recipes(old->users()))
        if (user->isExtension())
          user->replaceAllUsesWith(build.resize(value->operand(0), user->bits()));
    old->replaceAllUsesWith(value);
  }
  return after;
}

/// Whether the load can wait until the iteration that counts is known.
bool mayDefer(const Recipe *load, const Dependences &dependences) {
  if (!load->is(Op::Load) || !load->operand(0)->is(Op::Induction) || dependences.involves(load))
    return false;
  const Recipe *user = load;
  do {
    if (user->users().size() != 1)
      return false;
    user = user->users().front();
  } while (user->isExtension());
  return user->is(Op::Scan) && user->combiner() == Combiner::Replace && user->users().empty() &&
         user->mask() && areEquivalent(user->mask(), load->mask());
}

/// The scans that `condition` masks, or nothing if anything else depends on it but `loads` of their
/// terms.
std::optional<Recipes> lastValuesUnder(Recipe *condition, const Dependences &dependences,
                                       Recipes &loads) {
  Recipes scans;
  Recipes pending{condition};
  SmallPtrSet<Recipe *, 8> seen;
  while (!pending.empty()) {
    Recipe *mask = pending.pop_back_val();
    for (Recipe *user : mask->users()) {
      if (!seen.insert(user).second)
        continue;
      if (user->is(Op::Scan) && user->combiner() == Combiner::Replace && user->users().empty())
        scans.push_back(user);
      else if (mayDefer(user, dependences))
        loads.push_back(user);
      else if (user->bits() == 1 &&
               is_contained({Op::And, Op::Or, Op::Xor, Op::Select}, user->op()))
        pending.push_back(user);
      else
        return std::nullopt;
    }
  }
  if (any_of(scans, [&](const Recipe *scan) {
        return seen.contains(scan->operand(1)) || scan->operand(1) == condition;
      }))
    return std::nullopt;
  return scans;
}

/// Whether `value` takes an operation that may raise a float flag, and that `key` does not take.
bool raisesBeyond(const LoopPlan &plan, Recipe *value, Recipe *key) {
  SmallPtrSet<const Recipe *, 16> seen;
  const auto raises = [&](Recipe *root) {
    bool found = false;
    for (Recipes pending{root}; !pending.empty();)
      if (Recipe *recipe = pending.pop_back_val(); !plan.isInvariant(recipe) &&
                                                   recipe->kind() != OpKind::Cycle &&
                                                   seen.insert(recipe).second) {
        found |= raisesFloatFlags(*recipe);
        append_range(pending, recipe->operands());
      }
    return found;
  };
  raises(key);
  return raises(value);
}

void fuseInto(LoopPlan &plan, const Dependences &dependences, Recipe *scan,
              CmpInst::Predicate wins) {
  if (scan->users().size() != 1 || !scan->users().front()->is(Op::Before) ||
      !scan->operand(2)->isAllOnes())
    return;
  const Recipe *before = scan->users().front();
  Recipe *test = before->users().size() == 1 ? before->users().front() : nullptr;
  if (!test || !test->is(Op::Compare) || !is_contained(test->operands(), scan->operand(1)))
    return;
  Recipes loads;
  const auto lastValues = lastValuesUnder(test, dependences, loads);
  if (!lastValues)
    return;

  CmpInst::Predicate tested = test->predicate();
  if (test->operand(0) == before)
    tested = CmpInst::getSwappedPredicate(tested);
  // Which of two equal integers a minimum keeps makes no difference to it.
  const auto agrees = [&](CmpInst::Predicate predicate) {
    return predicate == wins ||
           (CmpInst::isIntPredicate(wins) && CmpInst::getStrictPredicate(predicate) == wins);
  };
  Builder &build = plan.builder;
  if (!agrees(tested)) {
    tested = CmpInst::getInversePredicate(tested);
    test = build.invert(test);
  }
  Recipe *changes = build.both(scan->mask(), test);
  if (!agrees(tested) || !all_of(*lastValues, [&](const Recipe *last) {
        // A picked value is computed in lanes that turn out not to win.
        return areEquivalent(last->mask(), changes) &&
               !raisesBeyond(plan, last->operand(1), scan->operand(1));
      }))
    return;
  for (Recipe *load : loads) {
    load->setMask(nullptr);
    plan.accesses[load].isDeferred = true;
  }
  for (Recipe *last : *lastValues)
    plan.replace(last, build.make(Op::Pick, last->type(),
                                  {last->operand(0), last->operand(1), scan}, {.code = tested}));
}

} // namespace

void classifyCycles(LoopPlan &plan, bool narrows) {
  const auto isPhi = [](const Recipe *recipe) { return recipe->is(Op::Phi); };
  for (const Recipes &cycle : DependenceGraph(plan).components()) {
    if (count_if(cycle, isPhi) != 1) {
      composeCycle(plan, cycle, narrows);
      continue;
    }
    Recipe *phi = *find_if(cycle, isPhi);
    if (cycle.size() == 1) {
      Recipe *value = phi->operand(phi->operand(1) == phi ? 0 : 1);
      plan.replace(phi, plan.builder.make(Op::Delay, phi->type(), {phi->operand(0), value}));
    } else if (const auto recurrence = recurrenceOf(plan.builder, phi, phi->operand(1), cycle)) {
      const auto safe = asSafeSum(plan, phi, cycle, *recurrence);
      Recipe *scan = replaceWithScan(plan, phi, *recurrence);
      if (safe && scan->is(Op::Scan) && scan->operand(1) == recurrence->term)
        watchSum(plan, *safe, scan);
    } else if (const auto bounded = boundedRecurrenceOf(plan, phi, cycle)) {
      replaceWithScan(plan, phi, *bounded);
    } else {
      composeCycle(plan, cycle, narrows);
    }
  }
  plan.prune();
}

void fuseChoices(LoopPlan &plan, const Dependences &dependences) {
  for (Recipe *scan : recipesIn(plan.body))
    if (scan->is(Op::Scan))
      if (const auto wins = winningPredicate(scan->combiner()))
        fuseInto(plan, dependences, scan, *wins);
  plan.prune();
}

std::optional<Count> countOf(const Recipe *scan) {
  if (!scan->is(Op::Scan) || scan->combiner() != Combiner::Add || !scan->operand(2)->isAllOnes())
    return std::nullopt;
  const APInt *step = scan->operand(1)->integer();
  if (!step || !step->isSignedIntN(32))
    return std::nullopt;
  return Count{scan->mask(), step->getSExtValue()};
}

bool isReduction(const Recipe *scan) {
  return all_of(scan->users(), [](const Recipe *user) { return user->is(Op::Pick); }) &&
         none_of(scan->users(), [&](const Recipe *pick) { return pick->operand(1) == scan; });
}

} // namespace lanewise::vectorize
