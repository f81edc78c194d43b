#include "vectorize/passes.hpp"

#include "vectorize/block/block_passes.hpp"
#include "vectorize/loop/loop_vectorizer.hpp"
#include "vectorize/nest/nest_optimizer.hpp"
#include "vectorize/normalize/normalize.hpp"
#include "vectorize/unroll/unroll.hpp"

#include "vectorize/sweeps/sweeps.hpp"
#include "vectorize/threads/threads.hpp"
#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using enum Phase;

constexpr auto table = std::to_array<Pass>({
    {"lanewise-inline", Source, inlineIntoLoops,
     "Has the calls in a loop inlined, if the loop vectorizer takes the whole", "loop"},
    {"lanewise-unroll", Counted, unrollShortLoops,
     "Unrolls short loops of a known length, so that the code around them gets the lanes"},
    {"lanewise-next-values", Counted, simplifyNextValues,
     "Simplifies what a loop carries to its next iteration, given that there is one", "loop"},
    {"lanewise-bounds-checks", Counted, hoistBoundsChecks,
     "Replaces the bounds checks in a nest with one guard ahead of it", "loop"},
    {"lanewise-private-arrays", Counted, expandPrivateArrays,
     "Gives constant indices to small arrays that live for one iteration", "loop"},
    {"lanewise-small-structs", Promoted, splitSmallStructs,
     "Takes apart the small structures that loops copy or compare whole", "loop"},
    {"lanewise-clamps", Hoisted, findClamps,
     "Spells tests, masks and tables that clamp a value as a minimum and a maximum"},
    {"lanewise-carried-loads", Hoisted, carryLoads,
     "Keeps a[best], or a row's last result, in a variable", "loop"},
    {"lanewise-threads", Loops, splitAmongThreads, "Splits large, independent loops among threads"},
    {"lanewise-nest", Loops, reorderNests, "Interchanges, distributes, jams and tiles nests",
     "loop"},
    {"lanewise-sweeps", Loops, tileSweeps, "Fuses sweeps over large arrays, and tiles them in time",
     "loop"},
    {"lanewise-loop", Loops, vectorizeLoops, "Gives each iteration of a loop a lane"},
    {"lanewise-slp", Blocks, vectorizeBlocks, "Packs like scalar operations into vectors"},
    {"lanewise-rows", Blocks, unrollPackedRows,
     "Unrolls short loops of packed rows, and has four rows share a pointer", "slp"},
    {"lanewise-negate", Last, sinkNegations, "Removes negations that other operations can absorb"},
    {"lanewise-shuffle", Last, combineShuffles,
     "Rebuilds shuffles, inserts and extracts in their cheapest form"},
    {"lanewise-quiet", Last, quietVectors, "Keeps spare lanes from raising float flags"},
    // After `quiet`, which must still be able to tell the spare lanes.
    {"lanewise-bytes", Last, combineBytes,
     "Selects the instructions that move bytes or cross lanes", "shuffle"},
    {"lanewise-masks", Last, carryMasks, "Keeps AVX2's masks in wide lanes from block to block"},
});

} // namespace

ArrayRef<Pass> passTable() { return table; }

const Pass *findPass(StringRef fullName) {
  const auto *found = std::ranges::find(table, fullName, &Pass::fullName);
  return found == table.end() ? nullptr : found;
}

bool isEnabled(const Pass &pass, ArrayRef<std::string> disabled) {
  return none_of(disabled, [&](StringRef name) { return pass.answersTo(name); });
}

PreservedAnalyses RunPhase::run(Function &function, FunctionAnalysisManager &analyses) const {
  PreservedAnalyses all = PreservedAnalyses::all();
  const std::optional<PassSetup> setup = host_.setUp(function, analyses);
  if (!setup)
    return all;
  const PassInstrumentation watchers = analyses.getResult<PassInstrumentationAnalysis>(function);
  Remarks remarks;
  for (const Pass &pass : table) {
    if (pass.phase != phase_ || !isEnabled(pass, setup->disabled) ||
        !(only_.empty() || pass.answersTo(only_)) || !watchers.runBeforePass(pass, function))
      continue;
    const PreservedAnalyses preserved =
        pass.run({pass.shortName(), function, analyses, *setup, remarks});
    analyses.invalidate(function, preserved);
    watchers.runAfterPass(pass, function, preserved);
    all.intersect(preserved);
  }
  host_.report(function, std::move(remarks));
  all.preserveSet<AllAnalysesOn<Function>>();
  return all;
}

} // namespace lanewise::vectorize
