// Imports a nest, and restates its plan in terms of one counter for each loop.
//
// The only branches allowed are those that skip an inner loop for a reason that the nest does not
// change. The guard takes them over, so in the plan every loop runs at least once.
#include "vectorize/analysis/import.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/nest/nest.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize::nest {

class Counting {
public:
  Counting(Nest &nest, bool isReplaced)
      : isReplaced_(isReplaced), nest_(nest), plan_(nest.source), root_(plan_.loop),
        build_(plan_.builder), evolution_(plan_.analyses.evolution), affine_(nest.affine_) {}

  bool run() {
    if (!all_of(root_.getLoopsInPreorder(), [&](const Loop *loop) { return count(*loop); }) ||
        (isReplaced_ &&
         (!root_.getExitBlock()->phis().empty() ||
          !all_of(root_.blocks(), [&](BasicBlock *block) { return decide(*block); }))) ||
        errorToBool(importNest(plan_, outcomes_)))
      return false;
    plan_.body->details.origin = root_.getHeader()->getTerminator();
    if (!all_of(recipesIn(plan_.plan.root()), [&](Recipe *recipe) { return restate(recipe); }))
      return false;
    plan_.plan.prune();
    assumeShortLoops();
    return all_of(recipesIn(plan_.plan.root()), [&](Recipe *recipe) { return settle(recipe); });
  }

private:
  struct Counter {
    Recipe *value;
    /// The end of the range, less the counter that it ends past.
    const SCEV *end;
    /// In a triangle, the loop at whose counter the range starts, or past which it ends.
    const Loop *startsAt = nullptr;
    const Loop *endsPast = nullptr;
  };

  /// A loop that gets shorter as an outer counter grows starts at that counter, so that the rows of
  /// an upper triangle line up.
  bool count(const Loop &loop) {
    const Hints hints = Hints::of(loop, {});
    const SCEV *last = evolution_.getBackedgeTakenCount(&loop);
    if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
        !loop.getExitBlock() || hints.isRequested || hints.isDisabled ||
        hints.isVectorizedAlready || hints.interleave ||
        (hasUnrollTransformation(&loop) & TM_Force) || isa<SCEVCouldNotCompute>(last) ||
        last->getType()->getIntegerBitWidth() > 64)
      return false;
    const SCEV *one = evolution_.getOne(build_.intType(64));
    const auto end =
        inCounters(evolution_.getAddExpr(evolution_.getNoopOrZeroExtend(last, one->getType()), one),
                   loop.getParentLoop());
    if (!end || affine_.termsOf(*end).size() > 1)
      return false;
    const SCEV *length = end->start;
    Counter counter{plan_.plan.create(Op::LiveIn, one->getType()), length};
    for (const auto &[outer, step] : affine_.termsOf(*end)) {
      if (step->isAllOnesValue()) {
        counter.startsAt = outer;
        nest_.triangles_[&loop] = {outer, 0, INT32_MAX};
      } else if (step->isOne()) {
        counter.endsPast = outer;
        nest_.triangles_[&loop] = {outer, INT32_MIN,
                                   constantOf(counter.end).value_or(INT32_MAX) - 1};
        length = evolution_.getAddExpr(length, evolution_.getMinusSCEV(nest_.lengths_[outer], one));
      } else {
        return false;
      }
    }
    counters_[&loop] = counter;
    nest_.lengths_[&loop] = length;
    affine_.limit(loop, evolution_.getMinusSCEV(length, one));
    return true;
  }

  /// The expression as seen directly inside `scope`, with a term for each counter.
  std::optional<Affine> inCounters(const SCEV *expression, const Loop *scope) {
    // Until it is restated, a value counts iterations, which the limits on counters do not bound.
    std::optional<Affine> value =
        AffineAnalysis(evolution_, root_)
            .affineOf(evolution_.getSCEVAtScope(expression, scope), &plan_.assumptions);
    if (value)
      for (const auto &[loop, step] : affine_.termsOf(*value)) {
        if (!loop->contains(scope))
          return std::nullopt;
        if (const Loop *outer = counters_[loop].startsAt)
          affine_.addStep(*value, outer, evolution_.getNegativeSCEV(step));
      }
    return value;
  }

  bool decide(BasicBlock &block) {
    const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || branch->isUnconditional() ||
        plan_.analyses.loops.getLoopFor(&block)->getLoopLatch() == &block)
      return branch != nullptr;
    const auto leadsToLoop = [&](const BasicBlock *side) {
      return side->getSinglePredecessor() && any_of(root_.blocks(), [&](const BasicBlock *later) {
               return plan_.analyses.dominators.dominates(side, later) &&
                      (plan_.analyses.loops.isLoopHeader(later) ||
                       any_of(*later, IsaPred<MemIntrinsic>));
             });
    };
    Value *condition = branch->getCondition();
    const bool taken = leadsToLoop(branch->getSuccessor(0));
    plan_.assumptions.emplace_back(assume::Holds{evolution_.getEqualPredicate(
        evolution_.getSCEV(condition), evolution_.getConstant(condition->getType(), taken))});
    return root_.isLoopInvariant(condition) && taken != leadsToLoop(branch->getSuccessor(1)) &&
           outcomes_.try_emplace(condition, taken).first->second == taken;
  }

  bool restate(Recipe *recipe) {
    if (recipe->mask() && isReplaced_)
      return false;
    if (isAccess(recipe) || recipe->isVoidCall())
      return restateAddresses(recipe);
    if (recipe->is(Op::Loop)) {
      recipe->setMask(nullptr);
      const Counter &counter = counters_[&nest_.sourceOf(recipe)];
      const auto valueOf = [&](const Loop *outer) {
        return outer ? counters_.at(outer).value : build_.index(0);
      };
      recipe->addOperand(counter.value);
      recipe->addOperand(valueOf(counter.startsAt));
      recipe->addOperand(build_.add(valueOf(counter.endsPast), plan_.plan.liveIn(counter.end)));
    } else if (recipe->is(Op::Break)) {
      recipe->erase();
    } else if (Recipe *step = stepOf(recipe)) {
      Recipe *done = build_.sub(counterOf(recipe->parent()), firstOf(recipe->parent()));
      Recipe *travel = build_.mul(build_.resize(done, step->bits()), step);
      recipe->replaceAllUsesWith(recipe->type()->isPointerTy()
                                     ? build_.offset(recipe->operand(0), travel)
                                     : build_.add(recipe->operand(0), travel));
    } else if (recipe->is(Op::Phi) && recipe->parent() == plan_.body && recipe->operand(1)->value) {
      // What is left of a border that each row sets to one value.
      recipe->replaceAllUsesWith(build_.select(build_.isNonZero(counterOf(plan_.body)),
                                               recipe->operand(1), recipe->operand(0)));
    }
    return true;
  }

  /// Null unless the value moves by the same amount in each iteration of its loop.
  static Recipe *stepOf(const Recipe *recipe) {
    if (recipe->is(Op::Induction))
      return recipe->operand(1);
    const Recipe *next = recipe->is(Op::Phi) ? recipe->operand(1) : nullptr;
    if (!next || !next->is(Op::Add) || !is_contained(next->operands(), recipe))
      return nullptr;
    Recipe *step = next->operand(next->operand(0) == recipe ? 1 : 0);
    return step->value || step->expression ? step : nullptr;
  }

  bool restateAddresses(Recipe *statement) {
    Instruction *origin = statement->details.origin;
    const Loop *scope = plan_.analyses.loops.getLoopFor(origin->getParent());
    const auto *move = dyn_cast<MemIntrinsic>(origin);
    const SCEV *bytes = move ? mostBytesOf(*move, scope)
                             : evolution_.getConstant(build_.intType(64), bytesOf(statement));
    for (unsigned operand = 0; operand < (isa<MemCpyInst>(origin) ? 2U : 1U); ++operand) {
      Value *pointer = move ? origin->getOperand(operand) : getLoadStorePointerOperand(origin);
      const auto address = inCounters(evolution_.getSCEV(pointer), scope);
      if (!address && !isReplaced_ && statement->is(Op::Load)) {
        // A phi of no loop stands for a value about which nothing is known.
        statement->replaceAllUsesWith(plan_.plan.create(Op::Phi, statement->type()));
        statement->erase();
        return true;
      }
      if (!address || !bytes)
        return false;
      const SCEV *base = evolution_.getPointerBase(address->start);
      nest_.touches_[origin].push_back(
          {{*address, bytes},
           nest_.arrays_.try_emplace(base, nest_.arrays_.size()).first->second,
           !statement->is(Op::Load) && operand == 0});
      Recipe *place = plan_.plan.liveIn(address->start);
      for (const Loop *loop : root_.getLoopsInPreorder()) {
        const SCEV *step = affine_.stepOf(*address, loop);
        Recipe *index = counters_[loop].value;
        if (!step->isZero())
          place = constantOf(step)
                      ? build_.offset(place, index, *constantOf(step))
                      : build_.offset(place, build_.mul(index, plan_.plan.liveIn(step)));
      }
      statement->setOperand(operand, place);
    }
    return true;
  }

  /// LLVM has made a call of a loop that clears or copies a row, which may be that of a triangle.
  const SCEV *mostBytesOf(const MemIntrinsic &move, const Loop *scope) {
    const auto length = inCounters(evolution_.getSCEV(move.getLength()), scope);
    const auto range = length && move.getLength()->getType()->isIntegerTy(64)
                           ? affine_.footprintOf(*length, 0U)
                           : std::nullopt;
    return range ? range->high : nullptr;
  }

  /// The range of a 32-bit index is worked out in 64 bits, which must not overflow in turn.
  void assumeShortLoops() {
    if (none_of(plan_.assumptions, [](const Assumption &assumption) {
          return std::holds_alternative<assume::Fits>(assumption);
        }))
      return;
    const SCEV *most = evolution_.getConstant(build_.intType(64), maxUIntN(28));
    for (const Loop *loop : root_.getLoopsInPreorder())
      plan_.assumptions.emplace_back(assume::Holds{
          evolution_.getComparePredicate(CmpInst::ICMP_ULE, nest_.lengths_[loop], most)});
  }

  /// Marks what floats. False for a carried value that no buffer could hold.
  bool settle(Recipe *recipe) const {
    const auto isWritten = [&](const auto &entry) {
      return entry.second.front().writes && entry.second.front().array == nest_.arrayOf(recipe);
    };
    if (recipe->is(Op::Load))
      recipe->details.floats = none_of(nest_.touches_, isWritten);
    else if (recipe->isDivision() || recipe->is(Op::Call))
      recipe->details.floats = !recipe->isVoidCall();
    // Builders share calls with equal operands and codes.
    if (recipe->is(Op::Call))
      recipe->details.code = recipe->id();
    return !recipe->is(Op::Phi) || is_contained({8U, 16U, 32U, 64U}, recipe->bits());
  }

  bool isReplaced_;
  Nest &nest_;
  LoopPlan &plan_;
  const Loop &root_;
  Builder &build_;
  ScalarEvolution &evolution_;
  AffineAnalysis &affine_;
  DenseMap<const Loop *, Counter> counters_;
  DenseMap<Value *, bool> outcomes_;
};

bool Nest::import(bool isReplaced) { return Counting(*this, isReplaced).run(); }

Assumption Nest::atLeast(ArrayRef<Recipe *> loops, unsigned iterations) const {
  ScalarEvolution &evolution = source.analyses.evolution;
  auto lengths = map_to_vector(loops, [&](Recipe *loop) { return lengths_.at(&sourceOf(loop)); });
  const SCEV *product = evolution.getMulExpr(lengths);
  return assume::Holds{evolution.getComparePredicate(
      CmpInst::ICMP_UGE, product, evolution.getConstant(product->getType(), iterations))};
}

Loop &Nest::sourceOf(const Recipe *loop) const {
  return *source.analyses.loops.getLoopFor(loop->details.origin->getParent());
}

} // namespace lanewise::vectorize::nest
