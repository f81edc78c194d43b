// Takes back float flags that vector code raises and the source does not.
#pragma once

#include "vectorize/loop/lower/lowering.hpp"

namespace lanewise::vectorize {

/// When a loop puts the flags back.
enum class FlagRepair : std::uint8_t {
  Never,
  /// It has no float operation of its own, but divides in floating point.
  AfterLoop,
  /// Lanes that leave an inner loop compute its next values once more. If a flag comes up, the
  /// scalar loop repeats everything.
  ByRepeating,
  /// Float operations run ahead of an exit. The scalar loop can repeat the run that finds it.
  AfterRun,
  /// The same, but the loop may overwrite what it reads, and only one step can be taken back.
  AfterStep,
};

FlagRepair flagRepairOf(const LoopPlan &source);

/// Whether the recipe is an integer division that is done in floating point. In division.cpp.
bool dividesAsFloats(const LoopPlan &source, const Recipe &recipe);

/// Whether some exit depends on an operation that may raise a flag, and has no quiet form.
bool raisesAheadOfExit(const LoopPlan &source);
/// The comparisons that exits depend on, if those need nothing else that may raise a flag.
Recipes comparisonsToQuiet(const LoopPlan &source);

Recipe *readFloatFlags(Builder &build);
/// Writes them once all of `results` are computed.
void restoreFloatFlags(Builder &build, Recipe *flags, llvm::ArrayRef<Recipe *> results = {});

/// What `lower` gives for the whole loop: the count of iterations, then the carried values. If the
/// flags need repair and a trap is enabled, or if the work is taken back, it is `start`.
Recipes withFlagRepair(Lowered &lowered, const Recipes &start, llvm::function_ref<Recipes()> lower);
/// The same for one run up to iteration `end`.
Recipes withFlagRepairOfRun(Lowered &lowered, const Recipes &start, Recipe *end,
                            llvm::function_ref<Recipes()> lower);

} // namespace lanewise::vectorize
