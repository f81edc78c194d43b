// Branches on whole masks. A condition that almost never holds costs scalar code almost nothing,
// and so it must here.
//
//     v = load p where m                 if (any m) {
//     store q, f(v) where m                v = load p where m
//                                          if (all m) store q, f(v); else store q, f(v) where m
//                                        }
//
// What is skipped has no effect, and its values are read in no lane. Such a test is mispredicted no
// more often than the scalar branch would be in one of its lanes.
#include "vectorize/analysis/shapes.hpp"
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/step.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/masks.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr ByOdds<double> someLane{0, 1, 1};
constexpr ByOdds<double> everyLane{0, 0, 1};
constexpr ByOdds<double> onlySomeLanes{0, 1, 0};

/// Whether it is an effect under a mask that leaves nothing to later steps.
bool maySkip(const LoopPlan &source, const Recipe *recipe) {
  if (!recipe->mask() || !recipe->mask()->varying || !recipe->varying || recipe->isRegion() ||
      recipe->isRepair() || recipe->kind() == OpKind::Cycle ||
      source.serialCycleOf.contains(recipe))
    return false;
  if (recipe->kind() != OpKind::Memory)
    return true;
  const Access &access = source.accessOf(recipe);
  return !access.packing && !access.ring && !access.isDeferred && !recipe->details.readsAhead;
}

bool isPlainLoad(const LoopPlan &source, const Recipe *recipe) {
  const Analyses &analyses = source.analyses;
  return recipe->is(Op::Load) &&
         (analyses.target.masksMemory(recipe->bits()) || analyses.options.readAhead) &&
         Address::of(recipe->operand(0)).stride() == recipe->bits() / 8;
}

/// About how many instructions are computed for this value alone.
unsigned ownWorkOf(const Recipe *value) {
  constexpr unsigned division = 10;
  SmallPtrSet<const Recipe *, 16> own;
  unsigned work = 0;
  for (SmallVector<const Recipe *> pending{value}; !pending.empty();) {
    const Recipe *recipe = pending.pop_back_val();
    const auto isOwn = [&](const Recipe *user) { return own.contains(user); };
    if (!recipe->varying || !recipe->isSpeculatable() ||
        (recipe == value ? recipe->users().size() != 1 : !all_of(recipe->users(), isOwn)) ||
        !own.insert(recipe).second)
      continue;
    work +=
        recipe->is(Op::FDiv) || recipe->is(Intrinsic::sqrt) || recipe->isDivision() ? division : 1;
    append_range(pending, recipe->operands());
  }
  return work;
}

bool isCostlyArm(const Recipe *recipe, unsigned index) {
  constexpr unsigned costly = 12;
  return recipe->is(Op::Select) && index > 0 && ownWorkOf(recipe->operand(index)) >= costly;
}

/// One instruction that compresses is cheaper than a test.
bool isCostlyFilter(const LoopPlan &source, const Recipe *store) {
  constexpr unsigned costly = 3;
  return store->is(Op::Store) && store->mask() && source.accessOf(store).packing &&
         (source.accessOf(store).group || packingLimit(source, store) ||
          ownWorkOf(store->operand(1)) >= costly);
}

} // namespace

bool hasMasksToTest(const LoopPlan &source) {
  return any_of(recipesIn(source.body), [&](const Recipe *recipe) {
    return (maySkip(source, recipe) && !isPlainLoad(source, recipe)) ||
           isCostlyFilter(source, recipe) ||
           ((isCostlyArm(recipe, 1) || isCostlyArm(recipe, 2)) && recipe->operand(0)->varying);
  });
}

Recipes Step::whenLanes(Recipe *condition, ArrayRef<Recipe *> otherwise, ByOdds<double> chances,
                        function_ref<Recipes()> lower) {
  const Recipe *outside = build.region();
  return build.when(condition, otherwise, [&] {
    if (build.region() != outside)
      lowered.chances[build.region()] = chances;
    return lower();
  });
}

const Recipe *Step::lowerBehindTest(Recipe *first) {
  if (!testsMasks || !exiting_.empty() || !maySkip(source, first))
    return nullptr;
  Recipes effects;
  for (Recipe *next = first; next; next = next->next()) {
    if (maySkip(source, next) && implies(next->mask(), first->mask()))
      effects.push_back(next);
    else if (!next->isSpeculatable() || source.serialCycleOf.contains(next) ||
             isWideDivision(*this, *next))
      break;
  }
  const auto staysTogether = [&](const Recipe *effect) {
    const auto group =
        effect->kind() == OpKind::Memory ? source.accessOf(effect).group : std::nullopt;
    return !group || all_of(source.groups[*group].members, [&](const Recipe *member) {
      return !member || is_contained(effects, member);
    });
  };
  if (all_of(effects, [&](const Recipe *effect) { return isPlainLoad(source, effect); }) ||
      !all_of(effects, staysTogether))
    return nullptr;
  const auto valued =
      filter_to_vector(effects, [](const Recipe *effect) { return !effect->is(Op::Store); });
  Recipes skipped;
  for (const Recipe *effect : valued)
    skipped.append(parts, build.zero(vectorType(effect->type())));
  quiet->reach(first);
  const Recipes values = unlessEmpty(first->mask(), skipped, [&] {
    for (Recipe *effect : effects) {
      quiet->reach(effect);
      lowerEffect(effect);
    }
    Recipes made;
    for (Recipe *effect : valued)
      append_range(made, vectors(effect));
    return made;
  });
  for (auto [index, effect] : enumerate(valued)) {
    scalars_.erase(effect);
    define(effect, ArrayRef(values).slice(index * parts, parts));
  }
  return effects.back();
}

Recipe *Step::operandOf(const Recipe *recipe, unsigned index, unsigned part,
                        ArrayRef<Recipe *> earlier, function_ref<Recipe *()> lower) {
  if (part == uniformPart || !recipe->is(Op::Select))
    return lower();
  Recipe *condition = recipe->operand(0);
  if (!(testsMasks || source.isInvariant(condition)) || !isCostlyArm(recipe, index))
    return lower();
  if (source.isInvariant(condition)) {
    Recipe *holds = build.freeze(uniform(condition));
    return whenLanes(index == 1 ? holds : build.invert(holds),
                     build.zero(vectorType(recipe->type())), {0, 0.5, 1},
                     [&] { return Recipes{lower()}; })
        .front();
  }
  // An idle lane's condition may be poison.
  Recipe *takes = build.freeze(index == 1 ? earlier.front() : build.invert(earlier.front()));
  return whenLanes(build.any(takes), build.zero(vectorType(recipe->type())), someLane,
                   [&] {
                     note("mask test", build.region());
                     return Recipes{lower()};
                   })
      .front();
}

Recipes Step::unlessEmpty(Recipe *mask, ArrayRef<Recipe *> otherwise,
                          function_ref<Recipes()> lower) {
  if (!testsMasks || !mask)
    return lower();
  return whenLanes(anyActive(mask), otherwise, someLane, [&] {
    note("mask test", build.region());
    return lower();
  });
}

void Step::unlessFull(Recipe *mask, function_ref<void(Recipe *)> lower) {
  const auto with = [&](Recipe *lanes) {
    lower(lanes);
    return Recipes();
  };
  if (!testsMasks || width == 1) {
    lower(mask);
    return;
  }
  whenLanes(build.any(mask), {}, someLane, [&] {
    Recipe *isFull = build.compare(CmpInst::ICMP_EQ, build.maskBits(mask), -1);
    whenLanes(isFull, {}, everyLane, [&] { return with(nullptr); });
    return whenLanes(build.invert(isFull), {}, onlySomeLanes, [&] { return with(mask); });
  });
}

} // namespace lanewise::vectorize
