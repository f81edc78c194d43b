// In two cases no mask can keep a flag from being raised. A division of integers in floating point
// is inexact, and which lanes lie past an exit is known only once they are computed, or too late
// for a tight recurrence.
//
//     flags = read
//     if (no trap is enabled) {
//       vector code
//       write flags
//     }
//
// No real flag is lost. In the first case the source raises none. In the second, the scalar loop
// does again all the iterations whose flags are taken back.
#include "vectorize/loop/lower/float_state.hpp"

#include "vectorize/analysis/demand.hpp"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr std::string_view trapGuard = "trap guard";

/// MXCSR has a set bit for each trap that is off, and FPCR for each that is on.
Recipe *trapsAreOff(Lowered &lowered, Recipe *flags) {
  Builder &build = lowered.build;
  const bool isArm = lowered.target.neon;
  const std::int64_t traps = isArm ? 0x9f00 : 0x1f80;
  Recipe *control = isArm ? build.make(Op::FloatState, flags->type(), {}, {.code = 1}) : flags;
  Recipe *areOff =
      build.compare(CmpInst::ICMP_EQ, build.binary(Op::And, control, traps), isArm ? 0 : traps);
  lowered.note(trapGuard, areOff);
  return areOff;
}

/// `values`, unless invalid, divide-by-zero, overflow or underflow has come up since `flags` was
/// read. Then those are put back, and so is `start`.
Recipes unlessFlagged(Lowered &lowered, Recipe *flags, const Recipes &start,
                      const Recipes &values) {
  Builder &build = lowered.build;
  Recipe *changes = build.binary(Op::And, build.binary(Op::Xor, readFloatFlags(build), flags),
                                 lowered.target.neon ? 0xf : 0x1d);
  const auto takeBack = [&] {
    restoreFloatFlags(build, flags);
    return start;
  };
  return build.when(build.isNonZero(changes), values, takeBack, /*frequency=*/0);
}

/// Whether no store can change what a load reads, so that iterations may run twice.
bool mayRepeat(const LoopPlan &source) {
  const auto isInPlace = [&](const auto &entry) {
    return entry.first->parent() && entry.first->is(Op::Load) &&
           (entry.second.hasDependence || source.serialCycleOf.contains(entry.first));
  };
  const auto allowsOverlap = [](const Assumption &assumption) {
    if (const auto *apart = std::get_if<assume::Apart>(&assumption))
      return apart->mayTrail;
    return std::holds_alternative<assume::Distant>(assumption) ||
           std::holds_alternative<assume::Within>(assumption);
  };
  const auto isSerialStore = [&](const auto &entry) {
    return entry.first->is(Op::Store) && source.serialCycleOf.contains(entry.first);
  };
  return none_of(source.accesses, isInPlace) && none_of(source.accesses, isSerialStore) &&
         none_of(source.assumptions, allowsOverlap);
}

/// The operations that may raise a flag in a lane past an exit.
Recipes risksAheadOfExits(const LoopPlan &source) {
  if (source.exits().empty())
    return {};
  Recipes risks;
  SetVector<Recipe *> ahead(from_range, source.breaks());
  for (size_t index = 0; index < ahead.size(); ++index) {
    Recipe *recipe = ahead[index];
    if (source.isInvariant(recipe))
      continue;
    if (raisesFloatFlags(*recipe) || dividesAsFloats(source, *recipe))
      risks.push_back(recipe);
    ahead.insert_range(recipe->inputs());
    ahead.insert_range(make_pointer_range(recipe->body()));
  }
  return risks;
}

} // namespace

bool raisesAheadOfExit(const LoopPlan &source) {
  return any_of(risksAheadOfExits(source), [&](const Recipe *recipe) {
    return !recipe->is(Op::Compare) || source.serialCycleOf.contains(recipe);
  });
}

Recipes comparisonsToQuiet(const LoopPlan &source) {
  return raisesAheadOfExit(source) ? Recipes() : risksAheadOfExits(source);
}

FlagRepair flagRepairOf(const LoopPlan &source) {
  const auto recipes = recipesIn(source.body);
  const auto isFloatWork = [](const Recipe *recipe) {
    const bool mayRound = is_contained({Op::SIToFP, Op::UIToFP, Op::Intrinsic}, recipe->op());
    return raisesFloatFlags(*recipe) || (mayRound && recipe->type()->isFloatingPointTy());
  };
  if (none_of(recipes, isFloatWork))
    return any_of(recipes, [&](const Recipe *recipe) { return dividesAsFloats(source, *recipe); })
               ? FlagRepair::AfterLoop
               : FlagRepair::Never;
  if (raisesAheadOfExit(source))
    return mayRepeat(source) ? FlagRepair::AfterRun : FlagRepair::AfterStep;
  const auto gains = [&](const Recipe *recipe) {
    return recipe->is(Op::Loop) && recipe->varying &&
           Demand(source, /*runsAhead=*/false).gainsByRunningAhead(recipe);
  };
  // A loop with exits tests its guards only for one run at a time.
  return source.exits().empty() && any_of(recipes, gains) && mayRepeat(source)
             ? FlagRepair::ByRepeating
             : FlagRepair::Never;
}

Recipe *readFloatFlags(Builder &build) { return build.make(Op::FloatState, build.intType(32), {}); }

void restoreFloatFlags(Builder &build, Recipe *flags, ArrayRef<Recipe *> results) {
  Recipe *witness = build.index(0);
  for (Recipe *result : results)
    if (!result->is(Op::LiveIn)) {
      Recipe *bits = build.cast(result->type()->isPointerTy() ? Op::PtrToInt : Op::BitCast, result,
                                build.intType(result->bits()));
      witness = build.binary(Op::Xor, witness, build.resize(build.freeze(bits), 64));
    }
  build.make(Op::SetFloatState, Type::getVoidTy(build.plan().context()), {flags, witness});
}

Recipes withFlagRepair(Lowered &lowered, const Recipes &start, function_ref<Recipes()> lower) {
  const FlagRepair repair = flagRepairOf(lowered.source);
  if (repair != FlagRepair::AfterLoop && repair != FlagRepair::ByRepeating)
    return lower();
  Builder &build = lowered.build;
  Recipe *flags = readFloatFlags(build);
  return build.when(trapsAreOff(lowered, flags), start, [&] {
    Recipes values = lower();
    if (repair == FlagRepair::ByRepeating)
      return unlessFlagged(lowered, flags, start, values);
    restoreFloatFlags(build, flags, ArrayRef(values).drop_front(lowered.source.breaks().empty()));
    return values;
  });
}

Recipes withFlagRepairOfRun(Lowered &lowered, const Recipes &start, Recipe *end,
                            function_ref<Recipes()> lower) {
  const FlagRepair repair = flagRepairOf(lowered.source);
  if (repair != FlagRepair::AfterRun && repair != FlagRepair::AfterStep)
    return lower();
  Builder &build = lowered.build;
  Recipe *flags = readFloatFlags(build);
  return build.when(trapsAreOff(lowered, flags), start, [&] {
    Recipes values = lower();
    if (repair == FlagRepair::AfterStep)
      return values;
    return build.when(build.compare(CmpInst::ICMP_NE, values.front(), end), values,
                      [&] { return unlessFlagged(lowered, flags, start, values); });
  });
}

} // namespace lanewise::vectorize
