// Finds a series of sweeps, and how far from its own row each access may reach. Nothing is proved
// here: the reach is an expression, and the test at run time decides.
#include "vectorize/analysis/affine.hpp"
#include "vectorize/analysis/touches.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/inductions.hpp"
#include "vectorize/sweeps/sweeps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize::sweeps {
namespace {

constexpr size_t maxSweeps = 8;
constexpr size_t maxArrays = 12;

bool isGlue(const Instruction &instruction) {
  return isa<PHINode, BranchInst>(instruction) || instruction.isDroppable() ||
         isa<NoAliasScopeDeclInst>(instruction) ||
         (!instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction));
}

class Finder {
public:
  Finder(Series start, const PassContext &pass)
      : series(std::move(start)), evolution_(pass.get<ScalarEvolutionAnalysis>()),
        loops_(pass.get<LoopAnalysis>()), dominators_(pass.get<DominatorTreeAnalysis>()),
        options_(pass.setup.options), cache_(pass.setup.target.model->ownCache) {}

  /// Leaves the series spoilt if it fails.
  bool add(Loop &loop) {
    const Hints hints = Hints::of(loop, options_);
    Sweep sweep{&loop, lengthOf(loop, evolution_)};
    if (!sweep.rows || !isKnown(sweep.rows) || hints.isDisabled || hints.isVectorizedAlready ||
        getBooleanLoopAttribute(&loop, unreportedTag) || series.sweeps.size() == maxSweeps ||
        !sortPhis(sweep))
      return false;
    constexpr size_t maxTouches = 128;
    SmallVector<Touch> touches;
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block)
        if (!addTouches(instruction, evolution_, touches) || touches.size() > maxTouches)
          return false;
    if (touches.empty() || !all_of(touches, [&](const Touch &touch) { return add(touch, sweep); }))
      return false;
    series.sweeps.push_back(std::move(sweep));
    return all_of(series.sweeps.back().assumptions, [&](const Assumption &assumption) {
      const Footprint &value = std::get<assume::Fits>(assumption).value;
      return isKnown(value.low) && isKnown(value.high) && isKnown(value.lowStride) &&
             isKnown(value.highStride);
    });
  }

  /// The next loop from this block on, if only glue lies between. Without a loop over
  /// time, no other path may join on the way, and no value come from the last sweep.
  Loop *nextFrom(BasicBlock *block) {
    const Loop *level = loops_.getLoopFor(block);
    for (; block && loops_.getLoopFor(block) == level; block = successorOf(*block))
      if (!all_of(*block, isGlue) ||
          (series.time ? block == series.time->getLoopLatch()
                       : !block->getSinglePredecessor() || !block->phis().empty()))
        return nullptr;
    Loop *next = block ? loops_.getLoopFor(block) : nullptr;
    return next && next->getParentLoop() == level ? next : nullptr;
  }

  /// Whether it may be too large for the cache, and uses some array twice.
  bool mayGain() const {
    std::int64_t bytes = 0;
    for (const Family &family : series.families)
      bytes += constantOf(minus(family.end, family.low)).value_or(INT32_MAX) * family.arrays.size();
    return (series.time || isShared_) && bytes > 2 * cache_ && firstUsers_.size() <= maxArrays &&
           any_of(series.families, [](const Family &family) { return family.lowWritten; });
  }

  Series series;

private:
  bool isKnown(const SCEV *value) const {
    return (!series.time || evolution_.isLoopInvariant(value, series.time)) &&
           SCEVExpander(evolution_, "known").isSafeToExpandAt(value, series.entry->getTerminator());
  }
  bool isKnown(const Value *value) const {
    return dominators_.dominates(value, series.entry->getTerminator());
  }
  /// Of a branch that the series does not change, the side that has a loop.
  BasicBlock *successorOf(const BasicBlock &block) {
    const auto *branch = cast<BranchInst>(block.getTerminator());
    if (branch->isUnconditional())
      return branch->getSuccessor(0);
    const auto hasLoop = [&](BasicBlock *side) {
      for (; side && !loops_.isLoopHeader(side) && side->getSinglePredecessor();
           side = side->getSingleSuccessor())
        if (side->getTerminator()->getNumSuccessors() == 2)
          return true;
      return side && loops_.isLoopHeader(side);
    };
    const bool outcome = hasLoop(branch->getSuccessor(0));
    if (!isKnown(branch->getCondition()) || outcome == hasLoop(branch->getSuccessor(1)))
      return nullptr;
    series.conditions.emplace_back(branch->getCondition(), outcome);
    return branch->getSuccessor(outcome ? 0 : 1);
  }

  const SCEV *minus(const SCEV *a, const SCEV *b) const { return evolution_.getMinusSCEV(a, b); }

  /// A sweep that runs once may carry values from band to band, and hand them on at its end.
  bool sortPhis(Sweep &sweep) const {
    const Loop &loop = *sweep.loop;
    SmallPtrSet<const Value *, 4> results;
    for (PHINode &phi : loop.getHeader()->phis()) {
      if (const SCEV *step = stepOf(phi, loop, evolution_)) {
        sweep.inductions.emplace_back(&phi, step);
        continue;
      }
      if (series.time || !isKnown(phi.getIncomingValueForBlock(loop.getLoopPreheader())))
        return false;
      sweep.carried.push_back(&phi);
      results.insert(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    }
    return all_of(loop.getExitBlock()->phis(),
                  [&](const PHINode &phi) { return results.contains(phi.getIncomingValue(0)); });
  }

  /// The pointers ahead of the series that this one may be.
  bool findArrays(Value *base, SmallSetVector<Value *, 2> &arrays) const {
    SmallSetVector<Value *, 4> reached;
    reached.insert(base);
    for (size_t next = 0; next < reached.size(); ++next) {
      auto *choice = dyn_cast<Instruction>(reached[next]);
      if (isKnown(reached[next]))
        arrays.insert(reached[next]);
      else if (series.time && isa<PHINode, SelectInst>(choice))
        reached.insert_range(drop_begin(choice->operand_values(), isa<SelectInst>(choice) ? 1 : 0));
      else
        return false;
    }
    return true;
  }

  const SCEV *extreme(const SCEV *a, const SCEV *b, bool isHighest) const {
    if (!a || !b)
      return a ? a : b;
    if (const auto gap = constantOf(minus(a, b)))
      return (*gap > 0) == isHighest ? a : b;
    return isHighest ? evolution_.getSMaxExpr(a, b) : evolution_.getSMinExpr(a, b);
  }

  bool add(const Touch &touch, Sweep &sweep) {
    const AffineAnalysis affine(evolution_, *sweep.loop);
    const auto *base = dyn_cast<SCEVUnknown>(evolution_.getPointerBase(touch.pointer));
    const auto offset =
        affine.affineOf(evolution_.removePointerBase(touch.pointer), &sweep.assumptions);
    const auto row =
        offset && isKnown(touch.bytes) ? affine.footprintOf(*offset, touch.bytes) : std::nullopt;
    if (!base || !row || row->lowStride != row->highStride || !isKnown(row->low) ||
        !isKnown(row->high) || !isKnown(row->lowStride))
      return false;
    // A row that reads much that all the others do has more to gain from other orders.
    constexpr std::int64_t fewBytes = 4096;
    if (constantOf(row->lowStride).value_or(1) < 0 ||
        (row->lowStride->isZero() &&
         (touch.writes || constantOf(minus(row->high, row->low)).value_or(INT64_MAX) > fewBytes)))
      return false;
    const SCEV *lastRow = minus(sweep.rows, evolution_.getOne(sweep.rows->getType()));
    Family family{{},
                  row->lowStride,
                  row->low,
                  row->high,
                  evolution_.getAddExpr(row->high, evolution_.getMulExpr(lastRow, row->lowStride)),
                  touch.writes ? row->low : nullptr,
                  touch.writes ? row->high : nullptr};
    if (!findArrays(base->getValue(), family.arrays))
      return false;
    for (const Value *array : family.arrays)
      isShared_ |= firstUsers_.try_emplace(array, sweep.loop).first->second != sweep.loop &&
                   !family.pitch->isZero();
    return join(std::move(family));
  }

  bool join(Family family) {
    for (auto *other = series.families.begin(); other != series.families.end();) {
      if (none_of(other->arrays, [&](Value *array) { return family.arrays.contains(array); })) {
        ++other;
        continue;
      }
      if (other->pitch != family.pitch)
        return false;
      family.arrays.insert_range(other->arrays);
      family.low = extreme(family.low, other->low, false);
      family.high = extreme(family.high, other->high, true);
      family.end = extreme(family.end, other->end, true);
      family.lowWritten = extreme(family.lowWritten, other->lowWritten, false);
      family.highWritten = extreme(family.highWritten, other->highWritten, true);
      other = series.families.erase(other);
    }
    series.families.push_back(std::move(family));
    return true;
  }

  ScalarEvolution &evolution_;
  const LoopInfo &loops_;
  const DominatorTree &dominators_;
  const LoopOptions &options_;
  std::int64_t cache_;
  SmallDenseMap<const Value *, const Loop *> firstUsers_;
  bool isShared_ = false;
};

} // namespace

std::optional<Series> repeatedBy(Loop &time, const PassContext &pass) {

  if (time.isInnermost() || !time.isLoopSimplifyForm() ||
      time.getExitingBlock() != time.getLoopLatch() || Hints::of(time, {}).isRequested ||
      Hints::of(time, {}).isDisabled)
    return std::nullopt;
  for (const BasicBlock *block : time.blocks())
    if (pass.get<LoopAnalysis>().getLoopFor(block) == &time && !all_of(*block, isGlue))
      return std::nullopt;
  Finder finder({&time, time.getLoopPreheader()}, pass);
  BasicBlock *block = time.getHeader();
  while (finder.series.sweeps.size() < time.getSubLoops().size()) {
    Loop *loop = finder.nextFrom(block);
    if (!loop || !finder.add(*loop))
      return std::nullopt;
    block = loop->getExitBlock();
  }
  if (!finder.mayGain())
    return std::nullopt;
  return finder.series;
}

std::optional<Series> startingAt(Loop &first, const PassContext &pass) {
  if (!first.isLoopSimplifyForm() || !first.getExitBlock())
    return std::nullopt;
  Finder finder({nullptr, first.getLoopPreheader()}, pass);
  if (!Finder(finder).nextFrom(first.getExitBlock()))
    return std::nullopt;
  std::optional<Series> longest;
  for (Loop *loop = &first; loop && finder.add(*loop); loop = finder.nextFrom(loop->getExitBlock()))
    if (finder.mayGain())
      longest = finder.series;
  return longest;
}

} // namespace lanewise::vectorize::sweeps
