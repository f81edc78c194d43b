// Runs sums and recurrences along the rows of a matrix, with a row in each lane.
//
//     for r                         for r, as vectors
//       for c                         for c by 4
//         s += a[r][c]                  s += a[r][c], s += a[r][c + 1], ...
//
// Unrolled, each lane reads neighbouring elements, which the loop vectorizer loads together and
// transposes in registers.
//
// A row may also have loops that are better vectorized along it, as when it is summed and then
// scaled. Then a tile of rows goes through each run of loops in turn, and what one run leaves for
// the next waits in a buffer. That is correct if the runs depend on each other only within a row.
#include "vectorize/loop/planner.hpp"
#include "vectorize/nest/schedules.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

bool isLibraryCall(const Recipe *recipe) {
  return recipe->is(Op::Call) ||
         (recipe->is(Op::Intrinsic) && isCostly(recipe) && !recipe->is(Intrinsic::sqrt));
}

/// How far to unroll a loop that is best run with a row in each lane, or else zero.
unsigned unrollingFor(const Nest &nest, Recipe *loop, const Recipe *lanes) {
  if (!loop->is(Op::Loop) || phisOf(loop).empty() || rangeFollows(loop, lanes) ||
      !all_of(statementsOf(loop), isAccess))
    return 0;
  const Recipes work = workOf(loop);
  const unsigned columns = columnsFor(lanes, loop, work);
  constexpr size_t maxUnrolled = 256;
  if (columns == 0 || columns * work.size() > maxUnrolled || any_of(work, isLibraryCall))
    return 0;
  Loop &source = nest.sourceOf(loop);
  // A forced width would make any loop look good.
  const Analyses &known = nest.source.analyses;
  LoopOptions options = known.options;
  options.width = 0;
  const Analyses unforced{known.layout,  known.loops,  known.dominators, known.evolution,
                          known.aliases, known.target, options,          known.pass};
  const bool isSerial = carriesRoundedValue(loop) || !source.isInnermost() ||
                        proposeFor(source, unforced, {.assumesUnitStrides = false}).verdict;
  return isSerial ? columns : 0;
}

struct Run {
  Recipes statements;
  /// Whether it has a row in each lane. Nothing until it has a loop.
  std::optional<bool> isTransposed;
  /// The values that it defines and later runs use.
  Recipes handedOn;
};

bool mayRunInTurn(Nest &nest, MutableArrayRef<Run> runs, const Recipe *lanes) {
  Recipes later;
  for (Run &run : reverse(runs)) {
    Recipes defined;
    for (Recipe *&statement : run.statements)
      append_range(defined, statement->is(Op::Loop) ? resultsOf(statement) : statement);
    const auto used =
        reachedFrom(later, [&](const Recipe *value) { return is_contained(defined, value); });
    run.handedOn =
        filter_to_vector<4>(defined, [&](Recipe *value) { return used.contains(value); });
    const auto fitsBuffer = [](const Recipe *value) {
      return is_contained({8U, 16U, 32U, 64U}, value->bits());
    };
    if ((*run.isTransposed && !nest.isParallel(lanes, run.statements)) ||
        !all_of(run.handedOn, fitsBuffer) || !nest.keepInStep(run.statements, later, lanes))
      return false;
    append_range(later, run.statements);
  }
  return true;
}

void writeRuns(Writer &out, ArrayRef<Run> runs, Recipe *lanes) {
  for (const Run &run : runs) {
    // Two vectors hide the latency of a sum behind the shuffles. More only add streams to prefetch.
    out[lanes].interleave = *run.isTransposed ? 2 : 0;
    out.repeat(lanes, [&] {
      out.write(run.statements);
      for (Recipe *value : run.handedOn)
        out.save(value, lanes);
    });
    for (const Recipe *value : run.handedOn)
      out.saved[value] = {lanes};
  }
}

} // namespace

bool carriesRoundedValue(Recipe *loop) {
  const auto isPhi = [](const Recipe *recipe) { return recipe->is(Op::Phi); };
  return any_of(phisOf(loop), [&](Recipe *phi) {
    return any_of(reachedFrom(phi->operand(1), isPhi), [&](Recipe *recipe) {
      return (recipe->kind() == OpKind::Binary || recipe->isMultiplyAdd()) &&
             recipe->type()->isFloatingPointTy() && !recipe->details.math.allowReassoc() &&
             reachedFrom(recipe, isPhi).contains(phi);
    });
  });
}

Schedule transposeRows(Nest &nest, const Band &band) {
  Recipe *lanes = band.loops.back();
  if (isShorterThan(lanes, 4))
    return nullptr;
  SmallVector<Run, 2> runs(1);
  SmallVector<std::pair<Recipe *, unsigned>> unrolled;
  for (Recipe *statement : band.body) {
    if (!isAccess(statement)) {
      const unsigned columns = unrollingFor(nest, statement, lanes);
      const bool isTransposed = columns != 0;
      if (isTransposed)
        unrolled.emplace_back(statement, columns);
      if (runs.back().isTransposed == !isTransposed)
        runs.emplace_back();
      runs.back().isTransposed = isTransposed;
    }
    runs.back().statements.push_back(statement);
  }
  if (unrolled.empty() || !mayRunInTurn(nest, runs, lanes))
    return nullptr;

  return [=](Writer &out) {
    out.needs(lanes, 2);
    for (const auto &[loop, columns] : unrolled)
      out[loop].unrolled = columns;
    if (runs.size() > 1)
      out[lanes].techniques.push_back("distribution");
    if (band.hasMovedSum)
      out[lanes].techniques.push_back("interchange");
    out.repeat(band.without(lanes), [&] {
      constexpr unsigned tileRows = 32;
      if (runs.size() > 1)
        out.tile(lanes, tileRows, [&] { writeRuns(out, runs, lanes); });
      else
        writeRuns(out, runs, lanes);
    });
  };
}

} // namespace lanewise::vectorize::nest
