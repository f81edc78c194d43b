// Each nest is lifted to a tree, and the first schedule that applies to a band is taken. If none
// does, the band's body is split, in the hope that one applies to a part:
//
//     for i                         for i
//       for j: c[i][j] = 0            for j: c[i][j] = 0
//       for k, for j: ...           for i, for k, for j: ...
//
// That is correct if the parts depend on each other only within an iteration of the band. A nest
// that gains nothing is left as it is, and the loops inside it get their turn.
#include "vectorize/nest/nest_optimizer.hpp"

#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/nest/dependences.hpp"
#include "vectorize/nest/emit.hpp"
#include "vectorize/nest/lift.hpp"
#include "vectorize/nest/promote.hpp"
#include "vectorize/nest/schedules.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace nest {
namespace {

bool mayJoinBand(const Node *statement) {
  return statement->is(Kind::Loop) && statement->phis.empty() && statement->results.empty() &&
         !statement->traits.call;
}

Nodes emptyCopies(Nest &nest, ArrayRef<Node *> loops) {
  return map_to_vector<4>(loops, [&](const Node *loop) { return nest.emptyCopy(loop); });
}

bool mayBeCut(const Band &band, size_t position) {
  const ArrayRef<Node *> before = ArrayRef(band.body).take_front(position);
  const ArrayRef<Node *> after = ArrayRef(band.body).drop_front(position);
  const auto used = reachedFrom(after);
  const auto isUsed = [&](Node *node) { return used.contains(node); };
  return none_of(before,
                 [&](Node *node) { return isUsed(node) || any_of(node->results, isUsed); }) &&
         all_of(band.loops,
                [&](const Node *loop) { return keepInStep(before, after, loop->counter); });
}

Schedule improve(Nest &nest, ArrayRef<Node *> loops, ArrayRef<Node *> body);

/// Neighbouring parts that gain nothing stay together.
Schedule distribute(Nest &nest, const Band &band) {
  Nodes parts;
  Nodes unchanged;
  const auto flush = [&] {
    if (!unchanged.empty())
      append_range(parts, nested(emptyCopies(nest, band.loops), std::exchange(unchanged, {})));
  };
  const size_t size = band.body.size();
  for (size_t begin = 0, end = 1; end <= size; ++end) {
    if (end < size && !mayBeCut(band, end))
      continue;
    const ArrayRef<Node *> part = ArrayRef(band.body).slice(begin, end - begin);
    begin = end;
    if (const Schedule better = part.size() < size ? improve(nest, band.loops, part) : Schedule()) {
      flush();
      for (Node *loop : statementsIn(*better, Kind::Loop))
        if (!band.loops.empty())
          loop->traits.techniques.push_back("distribution");
      append_range(parts, *better);
    } else {
      append_range(unchanged, part);
    }
  }
  if (parts.empty())
    return std::nullopt;
  flush();
  return parts;
}

Schedule improve(Nest &nest, ArrayRef<Node *> loops, ArrayRef<Node *> body) {
  Band band{emptyCopies(nest, loops), Nodes(body)};
  for (; band.body.size() == 1 && mayJoinBand(band.body.front());
       band.body = Nodes(band.body.front()->body))
    band.loops.push_back(nest.emptyCopy(band.body.front()));
  if (band.loops.empty())
    return distribute(nest, band);

  const std::optional<Band> moved = withSumsInside(nest, band);
  for (const auto schedule : {blockProduct, sweepColumns, transposeRows})
    if (Schedule better = schedule(nest, moved ? *moved : band))
      return better;
  if (Schedule better = interchange(nest, band))
    return better;
  return distribute(nest, band);
}

bool optimize(Loop &loop, const Analyses &analyses) {
  constexpr size_t maxInstructions = 400;
  constexpr size_t maxLoops = 10;
  Nest nest(loop, analyses);
  if (instructionsIn(loop) > maxInstructions || loop.getLoopsInPreorder().size() > maxLoops ||
      !lift(nest) || !locateAccesses(nest))
    return false;
  promote(nest, nest.body);
  const Schedule better = improve(nest, {}, nest.body);
  if (better) {
    nest.body = *better;
    emit(nest);
  }
  return better.has_value();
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

  constexpr unsigned maxChanges = 16;
  for (unsigned changes = 0; !headers.empty() && changes < maxChanges;) {
    const Analyses current =
        Analyses::of(pass.function, pass.analyses, pass.setup.target, pass.setup.options);
    Loop *loop = current.loops.getLoopFor(cast_or_null<BasicBlock>(headers.pop_back_val()));
    if (!loop)
      continue;
    simplifyLoop(loop, &current.dominators, &current.loops, &current.evolution,
                 &pass.get<AssumptionAnalysis>(), nullptr, false);
    formLCSSARecursively(*loop, current.dominators, &current.loops, &current.evolution);
    if (!nest::optimize(*loop, current)) {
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
