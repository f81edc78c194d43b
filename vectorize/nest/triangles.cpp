// In a triangular solve or a factorization, each row's sum needs the results of all earlier rows.
// But its first terms need only rows that are long finished, so a few rows can take those together.
//
//     for r                             for r
//       s = b[r]                          every few rows: for the next few q, as vectors
//       for c < r: s -= l[r][c] x[c]        part[q] = b[q], less its terms below r
//       x[r] = s / l[r][r]                s = part[r]
//                                         the rest of the row, as it was
//
// Each sum keeps its order. The source's loops stay, with whatever branches they have.
#include "vectorize/analysis/guard.hpp"
#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/inductions.hpp"
#include "vectorize/nest/schedules.hpp"
#include "vectorize/plan/emitter.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// The rows that share their first terms are at least this far down.
constexpr std::int64_t leastRow = 4;

/// Whether nothing but the first few rows skips the inner loop, given the assumptions that it adds.
bool runsInLaterRows(const Loop &rows, const Loop &columns, const Analyses &analyses,
                     std::vector<Assumption> &assumptions) {
  const BasicBlock *entered = columns.getLoopPreheader();
  if (analyses.dominators.dominates(entered, rows.getLoopLatch()))
    return true;
  const BasicBlock *fork = entered->getSinglePredecessor();
  const auto *branch = fork ? dyn_cast<BranchInst>(fork->getTerminator()) : nullptr;
  const auto *test =
      branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!test || !analyses.dominators.dominates(fork, rows.getLoopLatch()) ||
      !test->getOperand(0)->getType()->isIntegerTy())
    return false;
  ScalarEvolution &evolution = analyses.evolution;
  CmpInst::Predicate enters =
      branch->getSuccessor(0) == entered ? test->getPredicate() : test->getInversePredicate();
  const SCEV *moving = evolution.getSCEV(test->getOperand(0));
  const SCEV *bound = evolution.getSCEV(test->getOperand(1));
  if (evolution.isLoopInvariant(moving, &rows)) {
    std::swap(moving, bound);
    enters = CmpInst::getSwappedPredicate(enters);
  }
  const auto *row = dyn_cast<SCEVAddRecExpr>(moving);
  const std::int64_t step = row ? constantOf(row->getStepRecurrence(evolution)).value_or(0) : 0;
  if (std::abs(step) != 1 || row->getLoop() != &rows ||
      !AffineAnalysis(evolution, rows).isAvailable(bound) ||
      !AffineAnalysis(evolution, rows).isAvailable(row->getStart()) ||
      (!row->hasNoSignedWrap() && !row->getType()->isIntegerTy(64)))
    return false;
  const auto require = [&](CmpInst::Predicate predicate, const SCEV *left, const SCEV *right) {
    assumptions.emplace_back(assume::Holds{evolution.getComparePredicate(predicate, left, right)});
  };
  // Once the counter is past its bound, it only moves further away.
  const CmpInst::Predicate isPast = step > 0 ? CmpInst::ICMP_SGT : CmpInst::ICMP_SLT;
  require(isPast,
          row->evaluateAtIteration(evolution.getConstant(row->getType(), leastRow), evolution),
          bound);
  if (CmpInst::isUnsigned(enters) && step > 0) {
    require(CmpInst::ICMP_SGE, bound, evolution.getZero(bound->getType()));
    enters = ICmpInst::getSignedPredicate(enters);
  }
  return enters == CmpInst::ICMP_NE || CmpInst::getStrictPredicate(enters) == isPast;
}

class Triangle {
public:
  Triangle(Loop &rows, const Analyses &analyses, std::int64_t firstLength)
      : nest_(rows, analyses), analyses_(analyses), evolution_(analyses.evolution), outer_(rows),
        inner_(*rows.getSubLoops().front()), firstLength_(firstLength) {}

  bool isPossible() {
    if (!runsInLaterRows(outer_, inner_, analyses_, nest_.source.assumptions) ||
        !nest_.import(/*isReplaced=*/false))
      return false;
    rows_ = nest_.source.body;
    const Recipes statements = statementsIn(statementsOf(rows_));
    const Recipes loops = statementsIn(statementsOf(rows_), Op::Loop);
    if (loops.size() != 1 || !all_of(statements, [](const Recipe *each) {
          return isAccess(each) || each->is(Op::Loop);
        }))
      return false;
    columns_ = loops.front();
    sums_ = phisOf(columns_);
    stores_ = statementsIn(statements, Op::Store);
    if (!matchPhis() || !findLoads())
      return false;
    // Each iteration's store is overwritten by the next, and the loop still runs its last.
    if (any_of(statementsIn(columns_, Op::Store),
               [&](const Recipe *store) {
                 return store->mask() || strideOf(store, columns_) != Stride::None;
               }) ||
        !nest_.separateArrays())
      return false;
    for (Recipe *store : statementsIn(columns_, Op::Store))
      store->erase();
    const Recipes work = workOf(columns_);
    const bool isScattered = any_of(work, [&](const Recipe *each) {
      return isAccess(each) && strideOf(each, rows_) == Stride::Other;
    });
    unrolled_ = isScattered ? columnsFor(rows_, columns_, work) : 1;
    height_ = std::max(unrolled_, bytesOf(sums_.front()) == 8 ? 8U : 16U);
    constexpr size_t maxWork = 32;
    return unrolled_ != 0 && work.size() <= maxWork && none_of(work, isCostly) &&
           carriesRoundedValue(columns_) && !isShorterThan(rows_, 3 * height_);
  }

  void commit() {
    const PassContext &pass = analyses_.pass;
    pass.remark(outer_, "a triangle").addTechnique("shared terms");
    BasicBlock *preheader = outer_.getLoopPreheader();
    Value *holds = emitGuard(nest_.source.assumptions, outer_, nest_.source.iterations, evolution_);
    SCEVExpander expander(evolution_, "triangle");
    Value *length =
        expander.expandCodeFor(nest_.lengthOf(rows_), nullptr, preheader->getTerminator());
    Instruction *innerEntry = inner_.getLoopPreheader()->getTerminator();
    const auto steps = map_to_vector(make_second_range(inductions_), [&](const SCEV *step) {
      return expander.expandCodeFor(step, nullptr, innerEntry);
    });
    IRBuilder<> ir(&*pass.function.getEntryBlock().getFirstInsertionPt());
    const auto buffers = map_to_vector(sums_, [&](const Recipe *sum) -> Value * {
      return ir.CreateAlloca(ArrayType::get(sum->type(), height_));
    });

    // A row leaves itself one term at least, so that its loop is entered as before.
    ir.SetInsertPoint(outer_.getHeader()->getFirstInsertionPt());
    PHINode *row = PHINode::Create(ir.getInt64Ty(), 2, "row", outer_.getHeader()->begin());
    row->addIncoming(ir.getInt64(0), preheader);
    row->addIncoming(ir.CreateNUWAdd(row, ir.getInt64(1)), outer_.getLoopLatch());
    Value *spare = ir.CreateAdd(row, ir.getInt64(firstLength_ - 1));
    Value *lane = ir.CreateAnd(spare, height_ - 1);
    Value *resumes = ir.CreateAnd(holds, ir.CreateICmpSGE(spare, ir.getInt64(height_)));
    Value *shared = ir.CreateSelect(resumes, ir.CreateSub(spare, lane), ir.getInt64(0));
    Value *starts = ir.CreateAnd(resumes, ir.CreateIsNull(lane));
    Instruction *rest = &*ir.GetInsertPoint();

    Writer out(nest_);
    write(out, out.plan.liveIn(row), out.plan.liveIn(length), out.plan.liveIn(spare), buffers);
    expandLiveIns(out.plan, expander, preheader->getTerminator());

    ir.SetInsertPoint(innerEntry);
    BasicBlock *from = innerEntry->getParent();
    for (const auto [phi, step] : zip_equal(make_first_range(inductions_), steps))
      phi->setIncomingValueForBlock(
          from, advanced(ir, phi->getIncomingValueForBlock(from), step, shared));
    for (const auto [phi, buffer] : zip_equal(carried_, buffers)) {
      Value *part = ir.CreateLoad(phi->getType(), ir.CreateGEP(phi->getType(), buffer, lane));
      phi->setIncomingValueForBlock(
          from, ir.CreateSelect(resumes, part, phi->getIncomingValueForBlock(from)));
    }
    inner_.setLoopID(
        tagFor(inner_, {.isReported = false, .staysScalar = true}, /*mayUnroll=*/false));
    outer_.setLoopID(tagFor(outer_, {.isReported = false, .staysScalar = true}));
    const DebugLoc location = outer_.getStartLoc();
    BasicBlock *header = outer_.getHeader();
    BasicBlock *after = header->splitBasicBlock(rest);
    BasicBlock *ahead = BasicBlock::Create(ir.getContext(), "ahead", &pass.function, after);
    IRBuilder<>(emitPlan(out.plan, ahead, location, nullptr).end).CreateBr(after);
    header->getTerminator()->eraseFromParent();
    IRBuilder<>(header).CreateCondBr(
        starts, ahead, after, MDBuilder(ir.getContext()).createBranchWeights(1, height_ - 1));
  }

private:
  /// The plan's phis are in the order of the header's, less the inductions.
  bool matchPhis() {
    for (PHINode &phi : inner_.getHeader()->phis())
      if (const SCEV *step = stepOf(phi, inner_, evolution_))
        inductions_.emplace_back(&phi, step);
      else
        carried_.push_back(&phi);
    return !sums_.empty() && equal(sums_, carried_, [](const Recipe *sum, const PHINode *phi) {
      return sum->details.origin == phi && !sum->type()->isVectorTy();
    });
  }

  /// What the sums need must not change until their rows are reached.
  bool findLoads() {
    Recipes roots;
    for (const Recipe *sum : sums_)
      append_range(roots, sum->operands());
    const auto isPhi = [](const Recipe *recipe) {
      return recipe->is(Op::Phi) || recipe->is(Op::Result);
    };
    const auto used = reachedFrom(roots, isPhi);
    const BasicBlock *entered = inner_.getLoopPreheader();
    for (Recipe *recipe : used) {
      if (isPhi(recipe) && !is_contained(sums_, recipe))
        return false;
      if (!recipe->mask())
        continue;
      if (!analyses_.dominators.dominates(recipe->details.origin->getParent(), entered))
        return false;
      recipe->setMask(nullptr);
    }
    before_ =
        filter_to_vector<4>(statementsOf(rows_), [&](Recipe *load) { return used.contains(load); });
    const Recipes order = statementsIn(statementsOf(rows_));
    const Recipes inside = statementsIn(columns_, Op::Load);
    return all_of(stores_, [&](const Recipe *store) {
      // The rest of the loop must not read a store that is left out.
      const std::int64_t bound = firstLength_ - (store->parent() == columns_ ? 0 : 1);
      const auto isOther = [&](const Recipe *load) {
        return nest_.arrayOf(load) != nest_.arrayOf(store);
      };
      return all_of(inside,
                    [&](Recipe *load) {
                      return used.contains(load) &&
                             (isOther(load) || nest_.trails(load, store, columns_, bound));
                    }) &&
             all_of(before_, [&](const Recipe *load) {
               return isOther(load) || (nest_.distanceOf(load, store, rows_) == 0 &&
                                        find(order, load) < find(order, store));
             });
    });
  }

  void write(Writer &out, Recipe *row, Recipe *length, Recipe *terms, ArrayRef<Value *> buffers) {
    Builder &build = out.build;
    out[rows_].range = {row, build.intrinsic(Intrinsic::smin, {build.add(row, height_), length}),
                        height_, height_};
    out[rows_].isRequested = true;
    out[rows_].width = std::min(height_, analyses_.target.vectorBits / sums_.front()->bits());
    out[rows_].interleave = height_ / out[rows_].width;
    out[rows_].techniques = {"shared terms"};
    out[columns_].range = {
        .first = build.index(0), .end = terms, .expected = usualLength / 2, .isWhole = true};
    out[columns_].unrolled = unrolled_;
    out[columns_].staysScalar = true;
    out.repeat(rows_, [&] {
      out.write(before_);
      out.write(columns_);
      Recipe *lane = build.sub(out.valueOf(counterOf(rows_)), row);
      for (const auto [sum, buffer] : zip_equal(sums_, buffers))
        build.store(build.offset(out.plan.liveIn(buffer), lane, bytesOf(sum)), out.valueOf(sum));
    });
    out.finish();
  }

  Nest nest_;
  const Analyses &analyses_;
  ScalarEvolution &evolution_;
  Loop &outer_;
  Loop &inner_;
  /// The terms of the first row.
  std::int64_t firstLength_;
  Recipe *rows_ = nullptr;
  Recipe *columns_ = nullptr;
  Recipes sums_;
  Recipes stores_;
  /// The loads that a row makes for its sums, ahead of their loop.
  Recipes before_;
  SmallVector<std::pair<PHINode *, const SCEV *>> inductions_;
  SmallVector<PHINode *> carried_;
  unsigned unrolled_ = 0;
  unsigned height_ = 0;
};

} // namespace

bool sumAhead(Loop &rows, const Analyses &analyses) {
  if (rows.getSubLoops().size() != 1 || !rows.getSubLoops().front()->isInnermost() ||
      !rows.isLoopSimplifyForm())
    return false;
  const Loop &columns = *rows.getSubLoops().front();
  const SCEV *length = lengthOf(columns, analyses.evolution);
  std::vector<Assumption> unused;
  const auto line =
      length ? AffineAnalysis(analyses.evolution, rows).affineOf(length, &unused) : std::nullopt;
  const std::int64_t firstLength =
      line && line->stride->isOne() ? constantOf(line->start).value_or(-1) : -1;
  if (firstLength < 0 || firstLength > 2)
    return false;
  Triangle triangle(rows, analyses, firstLength);
  if (!triangle.isPossible())
    return false;
  triangle.commit();
  return true;
}

} // namespace lanewise::vectorize::nest
