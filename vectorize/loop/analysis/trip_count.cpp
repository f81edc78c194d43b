#include "vectorize/loop/analysis/trip_count.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class ExitCounter {
public:
  explicit ExitCounter(LoopPlan &plan)
      : plan_(plan), evolution_(plan.analyses.evolution), affine_(evolution_, plan.loop) {}

  void count(BasicBlock *block) {
    const Loop *loop = &plan_.loop;
    if (plan_.analyses.loops.getLoopFor(block) != loop ||
        !plan_.analyses.dominators.dominates(block, loop->getLoopLatch()))
      return;
    if (record(block, nullptr, evolution_.getExitCount(loop, block)))
      return;
    SmallVector<const SCEVPredicate *> predicates;
    const SCEV *predicated = evolution_.getPredicatedExitCount(loop, block, &predicates);
    if (record(block, nullptr, predicated)) {
      for (const SCEVPredicate *predicate : predicates)
        plan_.assumptions.emplace_back(assume::Holds{predicate, "wrap guard"});
      return;
    }
    if (const auto *branch = dyn_cast<BranchInst>(block->getTerminator()))
      countParts(block, branch->getCondition(), !loop->contains(branch->getSuccessor(0)));
  }

  CountedExits counted;
  /// For each counted exit, how many iterations pass it.
  SmallVector<const SCEV *, 2> limits;

private:
  bool record(const BasicBlock *block, const Value *condition, const SCEV *limit) {
    if (!affine_.isAvailable(limit) || limit->getType()->getIntegerBitWidth() > 64)
      return false;
    counted.insert({block, condition});
    limits.push_back(evolution_.getNoopOrZeroExtend(limit, plan_.builder.intType(64)));
    return true;
  }

  void countParts(const BasicBlock *block, Value *condition, bool exitsWhen) {
    const auto parts = splitExitCondition(condition, exitsWhen);
    if (!parts)
      return;
    for (Value *part : {parts->first, parts->second}) {
      const auto limit = evolution_.computeExitLimitFromCond(&plan_.loop, part, exitsWhen,
                                                             /*ControlsOnlyExit=*/false);
      if (!record(block, part, limit.ExactNotTaken))
        countParts(block, part, exitsWhen);
    }
  }

  LoopPlan &plan_;
  ScalarEvolution &evolution_;
  AffineAnalysis affine_;
};

/// Whether each value used after the loop is one that the next iteration would have started with.
bool carriesItsResults(const Loop &loop) {
  const BasicBlock *latch = loop.getLoopLatch();
  return all_of(loop.getExitBlock()->phis(), [&](const PHINode &result) {
    const Value *value = result.getIncomingValueForBlock(latch);
    return loop.isLoopInvariant(value) || any_of(loop.getHeader()->phis(), [&](const PHINode &phi) {
             return phi.getIncomingValueForBlock(latch) == value;
           });
  });
}

} // namespace

std::optional<std::pair<Value *, Value *>> splitExitCondition(Value *condition, bool exitsWhen) {
  using namespace PatternMatch;
  Value *first = nullptr;
  Value *second = nullptr;
  if (condition->hasOneUse() &&
      (exitsWhen ? match(condition, m_LogicalOr(m_Value(first), m_Value(second)))
                 : match(condition, m_LogicalAnd(m_Value(first), m_Value(second)))))
    return std::pair(first, second);
  return std::nullopt;
}

CountedExits countIterations(LoopPlan &plan) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  const Loop &loop = plan.loop;
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  // A later exit's count may be poison where an earlier exit fires first.
  sort(exiting, [&](const BasicBlock *first, const BasicBlock *second) {
    const DominatorTree &tree = plan.analyses.dominators;
    return tree.getNode(first)->getLevel() < tree.getNode(second)->getLevel();
  });
  ExitCounter counter(plan);
  for (BasicBlock *block : exiting)
    counter.count(block);
  if (counter.limits.empty())
    return {};

  plan.iterations = evolution.getUMinExpr(counter.limits, /*Sequential=*/true);
  plan.mayFinish = exiting.size() == 1 && loop.getExitBlock() &&
                   counter.counted.contains({loop.getLoopLatch(), nullptr}) &&
                   carriesItsResults(loop);
  if (plan.mayFinish)
    plan.iterations =
        evolution.getAddExpr(plan.iterations, evolution.getOne(plan.iterations->getType()));
  return std::move(counter.counted);
}

double expectedIterations(ScalarEvolution &evolution, const Loop &loop) {
  constexpr unsigned usual = 107;
  if (const unsigned exact = evolution.getSmallConstantTripCount(&loop))
    return exact;
  const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  return most ? std::min(most, usual) : usual;
}

} // namespace lanewise::vectorize
