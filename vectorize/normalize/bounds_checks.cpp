//     for i, for j:                         if ((m - 1) * n + n - 1 < size)
//       if (j * n + i >= size) fail();        for i, for j: sum += a[j * n + i];
//       sum += a[j * n + i];                else
//                                             the nest as it was
//
// A check is an exit from the whole nest that compares an index with a fixed bound. If no index in
// the range that the counters allow would leave, the check does nothing. The vectorizer counts such
// exits itself in a lone loop, so that gets a copy only for a chosen index, as in an argmin.
//
// An index is affine in the counters, or a choice among such values. A check is what keeps counts
// and steps in bounds, so they may be of any size, and the range is worked out in 128 bits. If it
// fits the index's type, nothing has wrapped.
#include "vectorize/analysis/guard.hpp"
#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/alternatives.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/normalize/normalize.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The nest goes on while `index stays bound`.
struct Check {
  Value *index;
  CmpInst::Predicate stays;
  Value *bound;
  bool exitsWhen;
};

class Hoister {
public:
  Hoister(Loop &nest, const PassContext &pass)
      : nest_(nest), pass_(pass), loops_(pass.get<LoopAnalysis>()),
        dominators_(pass.get<DominatorTreeAnalysis>()),
        evolution_(pass.get<ScalarEvolutionAnalysis>()), affine_(evolution_, nest),
        wide_(Type::getInt128Ty(evolution_.getContext())) {}

  bool run() {
    limitCounters();
    findChecks();
    if (isWorthwhile_)
      hoist();
    else if (hasUnknownCheck_)
      decline();
    return isWorthwhile_;
  }

private:
  bool isFixed(const SCEV *value) const {
    // Each use of an undefined value may differ, so a guard can learn nothing about it.
    return affine_.isAvailable(value) && !evolution_.containsUndefs(value) &&
           value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() <= 64;
  }

  /// The value as the guard has it. One that the nest never comes to use may be poison.
  const SCEV *frozen(const SCEV *value) {
    if (!expander_ || isa<SCEVConstant>(value))
      return value;
    Instruction *entry = nest_.getLoopPreheader()->getTerminator();
    return evolution_.getUnknown(
        IRBuilder<>(entry).CreateFreeze(expander_->expandCodeFor(value, nullptr, entry)));
  }

  /// Only the exit at a loop's end bounds its counter, since the checks are to go.
  void limitCounters() {
    for (const Loop *loop : nest_.getLoopsInPreorder()) {
      const BasicBlock *latch = loop->getLoopLatch();
      const SCEV *last =
          latch && loop->isLoopExiting(latch)
              ? evolution_.getExitCount(loop, latch, ScalarEvolution::SymbolicMaximum)
              : evolution_.getCouldNotCompute();
      if (isFixed(last))
        lasts_[loop] =
            evolution_.getNoopOrZeroExtend(frozen(last), Type::getInt64Ty(wide_->getContext()));
      affine_.limit(*loop, lasts_.contains(loop) ? lasts_[loop] : evolution_.getCouldNotCompute());
    }
  }

  /// What the index is chosen from, through phis and selects.
  SmallVector<const SCEV *, 2> sourcesOf(Value *index) const {
    SmallVector<const SCEV *, 2> sources;
    SmallSetVector<const SCEV *, 8> reached;
    reached.insert(evolution_.getSCEV(index));
    for (size_t next = 0; next < reached.size(); ++next) {
      const auto *opaque = dyn_cast<SCEVUnknown>(reached[next]);
      auto *choice = opaque ? dyn_cast<Instruction>(opaque->getValue()) : nullptr;
      if (!isa_and_present<PHINode, SelectInst>(choice) || !nest_.contains(choice))
        sources.push_back(reached[next]);
      else
        for (Value *option : drop_begin(choice->operands(), isa<SelectInst>(choice) ? 1 : 0))
          reached.insert(evolution_.getSCEV(option));
    }
    return sources;
  }

  /// Adds the assumptions under which `source` passes the check. False if its range is not known.
  bool assumePasses(const SCEV *source, const Check &check, std::vector<Assumption> &assumptions) {
    constexpr unsigned maxTerms = 64;
    const size_t earlier = assumptions.size();
    const auto value = source->getExpressionSize() <= maxTerms && !evolution_.containsUndefs(source)
                           ? affine_.affineOf(source, &assumptions)
                           : std::nullopt;
    if (!value || !isFixed(value->start))
      return false;
    // The range of a narrow part is worked out in 64 bits, which leaves less room.
    const bool hasNarrowPart = assumptions.size() > earlier;
    const unsigned countBits = hasNarrowPart ? 28 : 48;
    for (const auto &[loop, last] : lasts_)
      if (hasNarrowPart || !affine_.stepOf(*value, loop)->isZero())
        assumptions.emplace_back(assume::Holds{evolution_.getComparePredicate(
            CmpInst::ICMP_ULE, last,
            evolution_.getConstant(last->getType(), maxUIntN(countBits)))});
    const auto widened = [&](const SCEV *part) {
      return evolution_.getSignExtendExpr(frozen(part), wide_);
    };
    auto range = affine_.footprintOf(value->mapped(widened), 1);
    if (!range)
      return false;

    const SCEV *bound = frozen(evolution_.getSCEV(check.bound));
    bound = CmpInst::isSigned(check.stays) ? evolution_.getSignExtendExpr(bound, wide_)
                                           : evolution_.getZeroExtendExpr(bound, wide_);
    const SCEV *zero = evolution_.getZero(wide_);
    const SCEV *above = evolution_.getAddExpr(bound, evolution_.getOne(wide_));
    const SCEV *low = zero;
    const SCEV *end = evolution_.getConstant(
        APInt::getOneBitSet(128, source->getType()->getIntegerBitWidth() - 1));
    if (check.stays == CmpInst::ICMP_NE)
      assumptions.emplace_back(assume::Apart{*range, {bound, zero, above, zero}, false});
    else if (ICmpInst::isLT(check.stays) || ICmpInst::isLE(check.stays))
      end = evolution_.getSMinExpr(end, ICmpInst::isLT(check.stays) ? bound : above);
    else
      low = evolution_.getSMaxExpr(low, ICmpInst::isGE(check.stays) ? bound : above);
    range->low = evolution_.getMinusSCEV(range->low, low);
    range->high = evolution_.getMinusSCEV(range->high, end);
    assumptions.emplace_back(assume::Fits{*range, 0, 0});
    return true;
  }

  bool assumePasses(const Check &check, std::vector<Assumption> &assumptions) {
    return check.index->getType()->isIntegerTy() &&
           all_of(sourcesOf(check.index),
                  [&](const SCEV *source) { return assumePasses(source, check, assumptions); });
  }

  Value *guardChecks() {
    expander_.emplace(evolution_, "bounds");
    limitCounters();
    std::vector<Assumption> assumptions;
    for (const Check &check : make_second_range(checks_))
      assumePasses(check, assumptions);
    expander_.reset();
    return emitGuard(assumptions, nest_, nullptr, evolution_);
  }

  void decline() const {
    RewriteRemark &remark = pass_.remark(nest_, "the bounds checks of a nest");
    remark.code = "unknown-range";
    remark.reason = "the range of a checked index is not known ahead of the nest";
    remark.hint = "check the largest index once, ahead of the nest";
  }

  void findChecks() {
    SmallVector<BasicBlock *> exiting;
    nest_.getExitingBlocks(exiting);
    for (BasicBlock *block : exiting)
      if (auto *branch = dyn_cast<BranchInst>(block->getTerminator());
          branch && block != nest_.getLoopLatch())
        consider(branch->getCondition(), !nest_.contains(branch->getSuccessor(0)),
                 loops_.getLoopFor(block) != &nest_);
  }

  void hoist() {
    pass_
        .remark(nest_,
                Twine(checks_.size()) + (checks_.size() == 1 ? " bounds check" : " bounds checks"))
        .addTechnique("bounds guard");
    Value *holds = guardChecks();
    formLCSSARecursively(nest_, dominators_, &loops_, &evolution_);
    copyUnless(nest_, holds, pass_);
    for (const auto &[test, check] : checks_)
      test->replaceAllUsesWith(ConstantInt::getBool(test->getContext(), !check.exitsWhen));
    for (Loop *loop : nest_.getLoopsInPreorder())
      addTechnique(*loop, "bounds guard");
  }

  void consider(Value *condition, bool exitsWhen, bool isInner) {
    if (const auto parts = splitExitCondition(condition, exitsWhen)) {
      consider(parts->first, exitsWhen, isInner);
      consider(parts->second, exitsWhen, isInner);
      return;
    }
    auto *test = dyn_cast<ICmpInst>(condition);
    if (!test || !nest_.contains(test))
      return;
    Check check{test->getOperand(0), exitsWhen ? test->getInversePredicate() : test->getPredicate(),
                test->getOperand(1), exitsWhen};
    if (nest_.isLoopInvariant(check.index))
      check = {check.bound, CmpInst::getSwappedPredicate(check.stays), check.index, exitsWhen};
    if (check.stays == CmpInst::ICMP_EQ || !nest_.isLoopInvariant(check.bound))
      return;
    if (std::vector<Assumption> unused; !assumePasses(check, unused)) {
      hasUnknownCheck_ |=
          isInner && ICmpInst::isRelational(check.stays) && ICmpInst::isUnsigned(check.stays);
      return;
    }
    checks_.insert({test, check});
    isWorthwhile_ |= isInner || isa<SCEVUnknown>(evolution_.getSCEV(check.index));
  }

  Loop &nest_;
  const PassContext &pass_;
  LoopInfo &loops_;
  DominatorTree &dominators_;
  ScalarEvolution &evolution_;
  AffineAnalysis affine_;
  Type *wide_;
  /// The highest value of each counter that has one.
  SmallMapVector<const Loop *, const SCEV *, 4> lasts_;
  /// Set once the IR may change.
  std::optional<SCEVExpander> expander_;
  SmallMapVector<ICmpInst *, Check, 4> checks_;
  bool isWorthwhile_ = false;
  bool hasUnknownCheck_ = false;
};

bool mayHaveChecks(const Loop &nest) {
  constexpr size_t maxInstructions = 400;
  return instructionsIn(nest) <= maxInstructions && !nest.getExitingBlock() && nest.isSafeToClone();
}

} // namespace

PreservedAnalyses hoistBoundsChecks(const PassContext &pass) {
  SmallVector<BasicBlock *> headers;
  for (const Loop *nest : pass.get<LoopAnalysis>())
    if (nest->getLoopPreheader() && nest->getLoopLatch() && mayHaveChecks(*nest))
      headers.push_back(nest->getHeader());

  // Each change has the function analyzed anew.
  constexpr unsigned maxChanges = 16;
  unsigned changes = 0;
  for (const BasicBlock *header : headers) {
    Loop &nest = *pass.get<LoopAnalysis>().getLoopFor(header);
    if (changes == maxChanges) {
      pass.runOutAt(header->front());
      break;
    }
    if (!Hoister(nest, pass).run())
      continue;
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
    ++changes;
  }
  if (changes == 0)
    return PreservedAnalyses::all();
  SimplifyCFGPass().run(pass.function, pass.analyses);
  return PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
