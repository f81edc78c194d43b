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
#include "vectorize/nest/dependences.hpp"
#include "vectorize/nest/schedules.hpp"
#include "vectorize/nest/unroll.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

bool isLibraryCall(const Node *node) {
  const auto *call = dyn_cast_or_null<CallInst>(node->origin);
  return call && !isCheap(node) && call->getIntrinsicID() != Intrinsic::sqrt;
}

/// Whether a value that the loop carries is rounded on its way to the next iteration.
bool carriesRoundedValue(const Node *loop) {
  const auto isPhi = [](const Node *node) { return node->is(Kind::Phi); };
  return any_of(loop->phis, [&](Node *phi) {
    return any_of(reachedFrom({phi->operands[1]}, isPhi), [&](Node *node) {
      const auto *math = dyn_cast_or_null<FPMathOperator>(node->origin);
      const auto *call = dyn_cast_or_null<CallInst>(node->origin);
      const bool rounds = isa_and_nonnull<BinaryOperator>(node->origin) ||
                          (call && is_contained<Intrinsic::ID>({Intrinsic::fmuladd, Intrinsic::fma},
                                                               call->getIntrinsicID()));
      return math && rounds && !math->hasAllowReassoc() && reachedFrom({node}, isPhi).contains(phi);
    });
  });
}

/// How far to unroll a loop that is best run with a row in each lane, or else zero.
unsigned columnsFor(const Nest &nest, const Node *loop, const Node *lanes) {
  if (!loop->is(Kind::Loop) || loop->phis.empty() || rangeFollows(loop, lanes) ||
      !statementsIn(loop->body, Kind::Loop).empty())
    return 0;
  const Nodes work = workOf(loop);
  unsigned columns = 0;
  for (const Node *node : work) {
    if (isLibraryCall(node))
      return 0;
    if (!node->isAccess() || strideOf(node, lanes) != Stride::Other)
      continue;
    if (strideOf(node, loop) != Stride::Unit)
      return 0;
    columns = std::max({columns, 4U, tileColumnsOf(node)});
  }
  constexpr size_t maxUnrolled = 256;
  if (columns == 0 || columns * work.size() > maxUnrolled || isShorterThan(loop, columns))
    return 0;
  Loop &source = *nest.analyses.loops.getLoopFor(loop->traits.source->getHeader());
  // A forced width would make any loop look good.
  LoopOptions options = nest.analyses.options;
  options.width = 0;
  const Analyses &known = nest.analyses;
  const Analyses unforced{known.layout,  known.loops,  known.dominators, known.evolution,
                          known.aliases, known.target, options};
  const bool isSerial = carriesRoundedValue(loop) || !source.isInnermost() ||
                        proposeFor(source, unforced, /*assumeUnitStrides=*/false).verdict;
  return isSerial ? columns : 0;
}

struct Run {
  Nodes statements;
  /// Whether it has a row in each lane. Nothing until it has a loop.
  std::optional<bool> isTransposed;
};

/// The values that a run defines and later ones use.
Nodes handedOn(const Run &run, ArrayRef<Run> later) {
  Nodes defined;
  for (Node *statement : run.statements)
    append_range(defined, statement->is(Kind::Load) ? Nodes{statement} : statement->results);
  Nodes users;
  for (const Run &other : later)
    append_range(users, other.statements);
  const auto used =
      reachedFrom(users, [&](const Node *node) { return is_contained(defined, node); });
  return filter_to_vector<4>(defined, [&](Node *value) { return used.contains(value); });
}

bool mayRunInTurn(ArrayRef<Run> runs, const Node *lanes) {
  for (auto [number, run] : enumerate(runs)) {
    const ArrayRef<Run> later = runs.drop_front(number + 1);
    if ((*run.isTransposed && !isParallel(lanes, run.statements)) ||
        any_of(handedOn(run, later), [](const Node *value) { return value->bytes() == 0; }))
      return false;
    for (const Run &other : later)
      if (!keepInStep(run.statements, other.statements, lanes->counter))
        return false;
  }
  return true;
}

} // namespace

Schedule transposeRows(Nest &nest, const Band &band) {
  Node *lanes = band.loops.back();
  if (isShorterThan(lanes, 4))
    return std::nullopt;
  SmallVector<Run, 2> runs(1);
  DenseMap<const Node *, unsigned> columnsByCounter;
  for (Node *statement : band.body) {
    if (statement->is(Kind::Loop)) {
      const unsigned columns = columnsFor(nest, statement, lanes);
      columnsByCounter[statement->counter] = columns;
      const bool isTransposed = columns != 0;
      if (runs.back().isTransposed == !isTransposed)
        runs.emplace_back();
      runs.back().isTransposed = isTransposed;
    }
    runs.back().statements.push_back(statement);
  }
  if (none_of(runs, [](const Run &run) { return run.isTransposed == true; }) ||
      !mayRunInTurn(runs, lanes))
    return std::nullopt;

  constexpr unsigned tileRows = 32;
  Node *tiles = runs.size() > 1 ? stripMine(nest, lanes, tileRows) : nullptr;
  Replacements waiting;
  Nodes loops;
  for (auto [number, run] : enumerate(runs)) {
    const Replacements earlier = waiting;
    for (Node *value : handedOn(run, ArrayRef(runs).drop_front(number + 1))) {
      waiting[value] = nest.buffer(value->type, {{lanes->counter, tiles->counter, tileRows}});
      run.statements.push_back(nest.storeTo(waiting[value], value));
    }
    Node *loop = loops.emplace_back(nest.emptyCopy(lanes));
    for (Node *statement : copyOf(nest, run.statements, earlier)) {
      const unsigned columns = columnsByCounter.lookup(statement->counter);
      append_range(loop->body, columns ? unroll(nest, statement, columns) : Nodes{statement});
    }
    if (tiles)
      loop->traits.techniques.push_back("distribution");
    if (band.hasMovedSum)
      loop->traits.techniques.push_back("interchange");
  }
  return nested(band.without(lanes), tiles ? nested(tiles, loops) : loops);
}

} // namespace lanewise::vectorize::nest
