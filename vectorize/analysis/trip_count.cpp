#include "vectorize/analysis/trip_count.hpp"

#include "vectorize/analysis/import.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class ExitCounter {
public:
  ExitCounter(LoopPlan &plan, bool assumeUnitStrides)
      : plan_(plan), evolution_(plan.analyses.evolution), affine_(evolution_, plan.loop),
        assumeUnitStrides_(assumeUnitStrides) {}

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
    const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch)
      return;
    const bool exitsWhen = !loop->contains(branch->getSuccessor(0));
    if (const auto *test = dyn_cast<ICmpInst>(branch->getCondition()))
      countWithUnknownStep(block, *test, exitsWhen);
    else
      countParts(block, branch->getCondition(), exitsWhen);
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

  /// `for (i = 0; i < n; i += step)` can be counted once a guard has seen that the step is
  /// positive.
  void countWithUnknownStep(const BasicBlock *block, const ICmpInst &test, bool exitsWhen) {
    CmpInst::Predicate stays = exitsWhen ? test.getInversePredicate() : test.getPredicate();
    const SCEV *left = evolution_.getSCEV(test.getOperand(0));
    const SCEV *end = evolution_.getSCEV(test.getOperand(1));
    if (ICmpInst::isGT(stays)) {
      std::swap(left, end);
      stays = CmpInst::getSwappedPredicate(stays);
    }
    const bool isSigned = CmpInst::isSigned(stays);
    const auto *counter = dyn_cast<SCEVAddRecExpr>(left);
    if (!ICmpInst::isLT(stays) || !counter || counter->getLoop() != &plan_.loop ||
        !counter->isAffine() || !end->getType()->isIntegerTy() || !affine_.isAvailable(end))
      return;
    const SCEV *first = counter->getStart();
    const SCEV *step = counter->getOperand(1);
    const SCEV *one = evolution_.getOne(step->getType());
    const auto *parameter =
        dyn_cast<SCEVUnknown>(isa<SCEVCastExpr>(step) ? step->operands().front() : step);
    const bool isOne = assumeUnitStrides_ && plan_.loop.isInnermost() && parameter &&
                       !SCEVExprContains(end, [&](const SCEV *part) { return part == parameter; });
    // By ones, it meets its end before it could wrap.
    if (!isOne && !(isSigned ? counter->hasNoSignedWrap() : counter->hasNoUnsignedWrap()))
      return;
    if (isOne) {
      ValueToSCEVMapTy known{{parameter->getValue(), evolution_.getOne(parameter->getType())}};
      first = SCEVParameterRewriter::rewrite(first, evolution_, known);
    }
    const SCEV *distance = evolution_.getMinusSCEV(
        isSigned ? evolution_.getSMaxExpr(first, end) : evolution_.getUMaxExpr(first, end), first);
    if (!affine_.isAvailable(step) ||
        !record(block, nullptr,
                isOne ? distance
                      : evolution_.getUDivCeilSCEV(distance, evolution_.getUMaxExpr(step, one))))
      return;
    plan_.assumptions.emplace_back(
        isOne ? assume::Holds{evolution_.getEqualPredicate(parameter,
                                                           evolution_.getOne(parameter->getType())),
                              unitStrideGuard}
              : assume::Holds{evolution_.getComparePredicate(CmpInst::ICMP_SGE, step, one),
                              "range guard"});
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
  bool assumeUnitStrides_;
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

CountedExits countIterations(LoopPlan &plan, bool assumeUnitStrides) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  const Loop &loop = plan.loop;
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  // A later exit's count may be poison where an earlier exit fires first.
  sort(exiting, [&](const BasicBlock *first, const BasicBlock *second) {
    const DominatorTree &tree = plan.analyses.dominators;
    return tree.getNode(first)->getLevel() < tree.getNode(second)->getLevel();
  });
  ExitCounter counter(plan, assumeUnitStrides);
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

namespace {

/// A loop over `n / 256` blocks is shorter than one over `n` rows.
unsigned usualBlocks(ScalarEvolution &evolution, const Loop &loop) {
  using namespace PatternMatch;
  constexpr std::uint64_t usualElements = 3411;
  std::uint64_t divisor = 1;
  const SCEV *count = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  if (isa<SCEVCouldNotCompute>(count))
    return usualLength;
  SCEVExprContains(count, [&](const SCEV *part) {
    const APInt *size = nullptr;
    if (const auto *unknown = dyn_cast<SCEVUnknown>(part))
      std::ignore = match(unknown->getValue(), m_SDiv(m_Value(), m_APInt(size)));
    else if (isa<SCEVUDivExpr>(part) && isa<SCEVConstant>(part->operands()[1]))
      size = &cast<SCEVConstant>(part->operands()[1])->getAPInt();
    divisor = std::max(divisor, size ? size->getLimitedValue() : 1);
    return false;
  });
  return std::clamp<std::uint64_t>(usualElements / divisor, shortLength, usualLength);
}

} // namespace

double expectedIterations(ScalarEvolution &evolution, const Loop &loop, unsigned innerLength) {
  const unsigned usual = loop.isInnermost() ? innerLength : usualBlocks(evolution, loop);
  if (const unsigned exact = evolution.getSmallConstantTripCount(&loop))
    return exact;
  if (const auto share = getOptionalIntLoopAttribute(&loop, expectedLengthTag); share > 0)
    return *share;
  const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  // A search is as likely to end early as late.
  const unsigned likely =
      loop.getExitingBlock() && evolution.hasLoopInvariantBackedgeTakenCount(&loop)
          ? most
          : (most + 1) / 2;
  return most ? std::min(likely, usual) : usual;
}

} // namespace lanewise::vectorize
