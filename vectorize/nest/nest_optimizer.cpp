// Each nest is imported, and the first schedule that applies to a band writes a candidate. If none
// does, the band's body is split, in the hope that one applies to a part:
//
//     for i                         for i
//       for j: c[i][j] = 0            for j: c[i][j] = 0
//       for k, for j: ...           for i, for k, for j: ...
//
// That is correct if the parts depend on each other only within an iteration of the band. A nest
// that gains nothing is left as it is, and the loops inside it get their turn.
#include "vectorize/nest/nest_optimizer.hpp"

#include "vectorize/nest/commit.hpp"
#include "vectorize/nest/schedules.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace nest {
namespace {

bool mayJoinBand(Recipe *statement) {
  return statement->is(Op::Loop) && phisOf(statement).empty() && resultsOf(statement).empty();
}

bool mayBeCut(Nest &nest, const Band &band, size_t position) {
  const Statements before = ArrayRef(band.body).take_front(position);
  const Statements after = ArrayRef(band.body).drop_front(position);
  const auto used = reachedFrom(after);
  const auto isUsed = [&](Recipe *value) { return used.contains(value); };
  return none_of(before,
                 [&](Recipe *statement) {
                   return statement->is(Op::Loop) ? any_of(resultsOf(statement), isUsed)
                                                  : isUsed(statement);
                 }) &&
         all_of(band.loops,
                [&](const Recipe *loop) { return nest.keepInStep(before, after, loop); });
}

Schedule improve(Nest &nest, Band band);

/// Neighbouring parts that gain nothing stay together.
Schedule distribute(Nest &nest, const Band &band) {
  struct Part {
    Recipes body;
    Schedule better;
  };
  std::vector<Part> parts;
  const size_t size = band.body.size();
  for (size_t begin = 0, end = 1; end <= size; ++end) {
    if (end < size && !mayBeCut(nest, band, end))
      continue;
    Part part{Recipes(ArrayRef(band.body).slice(begin, end - begin))};
    begin = end;
    if (part.body.size() < size)
      part.better = improve(nest, {band.loops, part.body});
    if (part.better || parts.empty() || parts.back().better)
      parts.push_back(part);
    else
      append_range(parts.back().body, part.body);
  }
  if (parts.size() < 2)
    return nullptr;
  return [=](Writer &out) {
    for (const Part &part : parts) {
      out.settings.clear();
      out.saved.clear();
      const SaveAndRestore mark(out.isDistributed,
                                out.isDistributed || (part.better && !band.loops.empty()));
      if (part.better)
        part.better(out);
      else
        out.repeat(band.loops, [&] { out.write(part.body); });
    }
  };
}

Schedule improve(Nest &nest, Band band) {
  for (; band.body.size() == 1 && mayJoinBand(band.body.front());
       band.body = statementsOf(band.body.front()))
    band.loops.push_back(band.body.front());
  if (band.loops.empty())
    return distribute(nest, band);
  // A block move has no lanes.
  if (!statementsIn(band.body, Op::Call).empty()) {
    const Schedule better = transposeRows(nest, band);
    return better ? better : distribute(nest, band);
  }

  const std::optional<Band> moved = withSumsInside(nest, band);
  for (const auto schedule : {blockProduct, sweepColumns, transposeRows})
    if (Schedule better = schedule(nest, moved ? *moved : band))
      return better;
  for (const auto schedule : {interchange, distribute, skewRows})
    if (Schedule better = schedule(nest, band))
      return better;
  return nullptr;
}

bool optimize(Loop &loop, const Analyses &analyses) {
  const PassContext &pass = analyses.pass;
  const auto decline = [&](const char *code, const char *reason, const char *hint) {
    RewriteRemark &remark = pass.remark(loop, "a nest");
    std::tie(remark.code, remark.reason, remark.hint) = std::tie(code, reason, hint);
    return false;
  };
  const auto runOut = [&] {
    return decline("budget", "it is too large to be reordered", "split it into smaller nests");
  };
  constexpr size_t maxInstructions = 400;
  constexpr size_t maxLoops = 10;
  constexpr size_t maxAccesses = 64;
  if (instructionsIn(loop) > maxInstructions || loop.getLoopsInPreorder().size() > maxLoops)
    return runOut();
  Nest nest(loop, analyses);
  if (!nest.import())
    return false;
  Recipe *root = nest.source.plan.root();
  if (accessesIn(statementsOf(root)).size() > maxAccesses)
    return runOut();
  nest.promote(root);
  const Schedule better = improve(nest, {.body = statementsOf(root)});
  if (!better)
    return nest.isHeldBack &&
           decline("dependence", "a better order of its loops would reverse a dependence",
                   "write the results to another array, if the algorithm allows");

  Writer out(nest);
  const size_t known = nest.source.assumptions.size();
  if (!nest.separateArrays())
    return runOut();
  out.fallbackInterleave = nest.source.assumptions.size() > known ? 1 : 0;
  better(out);
  commit(out);
  return true;
}

} // namespace
} // namespace nest

PreservedAnalyses reorderNests(const PassContext &pass) {
  // Loops are known by their headers, since each change rebuilds the analyses.
  SmallVector<WeakVH> headers;
  const auto enqueue = [&](const auto &loops) {
    for (const Loop *loop : loops)
      if (!loop->isInnermost())
        headers.emplace_back(loop->getHeader());
  };
  enqueue(pass.get<LoopAnalysis>());
  if (headers.empty())
    return PreservedAnalyses::all();

  // Each change has the function analyzed anew.
  constexpr unsigned maxChanges = 16;
  for (unsigned changes = 0; !headers.empty();) {
    const Analyses current = Analyses::of(pass);
    Loop *loop = current.loops.getLoopFor(cast_or_null<BasicBlock>(headers.pop_back_val()));
    if (!loop)
      continue;
    if (changes == maxChanges) {
      pass.runOutAt(loop->getHeader()->front());
      break;
    }
    simplifyLoop(loop, &current.dominators, &current.loops, &current.evolution,
                 &pass.get<AssumptionAnalysis>(), nullptr, false);
    formLCSSARecursively(*loop, current.dominators, &current.loops, &current.evolution);
    if (!nest::optimize(*loop, current) && !nest::sumAhead(*loop, current)) {
      enqueue(*loop);
      continue;
    }
    ++changes;
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
    removeUnreachableBlocks(pass.function);
  }
  return PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
