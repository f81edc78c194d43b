// Runs a series of sweeps a band of rows at a time, so that each finds the last one's rows in the
// cache.
//
//     for t                         for each tile of a few t
//       for r: b[r] = f(a[r + 1])     for each band
//       for r: a[r] = g(b[r - 1])       for t in the tile
//                                         for r in the band: ...
//                                         for r in the band, moved back by the lag: ...
//
// Accesses that meet are at most `lag` rows apart. Each sweep stays that far behind the one before,
// so they keep their order. No loop is copied: for arrays that are small or overlap, one band has
// all rows. The loop over time has no effects of its own, so each band can run it anew.
#include "vectorize/analysis/guard.hpp"
#include "vectorize/loop/inductions.hpp"
#include "vectorize/nest/writer.hpp"
#include "vectorize/sweeps/sweeps.hpp"

#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize::sweeps {
namespace {

constexpr std::int64_t endless = std::int64_t{1} << 62;

struct Shape {
  /// The rows of the longest sweep, and of a band.
  Value *rows;
  Value *height;
  Value *lag;
  /// The iterations of the loop over time in one tile.
  Value *steps;
};

class Shaper {
public:
  Shaper(const Series &series, const PassContext &pass)
      : series_(series), pass_(pass), evolution_(pass.get<ScalarEvolutionAnalysis>()),
        model_(*pass.setup.target.model), ir_(series.entry->getTerminator()) {}

  /// Leaves the series a new preheader, in which the shape is known.
  Shape run() {
    Value *rows = ir_.getInt64(0);
    for (const Sweep &sweep : series_.sweeps)
      rows = ir_.CreateBinaryIntrinsic(Intrinsic::umax, rows, valueOf(sweep.rows));
    Value *rowBytes = ir_.getInt64(0);
    for (const Family &family : series_.families)
      rowBytes = ir_.CreateAdd(
          rowBytes, ir_.CreateMul(valueOf(family.pitch), ir_.getInt64(family.arrays.size())));
    Value *isLarge =
        ir_.CreateICmpSGT(ir_.CreateMul(rows, rowBytes), ir_.getInt64(2L * model_.ownCache));
    DomTreeUpdater dominators(pass_.get<DominatorTreeAnalysis>(),
                              DomTreeUpdater::UpdateStrategy::Eager);
    Instruction *join = series_.entry->getTerminator();
    ir_.SetInsertPoint(SplitBlockAndInsertIfThen(
        isLarge, join, false, MDBuilder(ir_.getContext()).createUnlikelyBranchWeights(),
        &dominators, &pass_.get<LoopAnalysis>()));
    BasicBlock *large = ir_.GetInsertBlock();

    Value *lag = lagOf();
    Value *holds = ir_.CreateAnd(guard(), ir_.CreateICmpULT(lag, rows));
    const auto within = [&](unsigned cacheBytes, Value *bytes, std::int64_t most) {
      Value *count = ir_.CreateUDiv(ir_.getInt64(cacheBytes / 4), atLeastOne(bytes));
      return atLeastOne(ir_.CreateBinaryIntrinsic(Intrinsic::umin, count, ir_.getInt64(most)));
    };
    Value *height = within(model_.ownCache, rowBytes, endless);
    // Past this many sweeps for each pass through memory, little of it is left to save.
    constexpr size_t mostSweeps = 16;
    const size_t count = series_.sweeps.size();
    Value *steps =
        within(model_.sharedCache, ir_.CreateMul(rowBytes, ir_.CreateMul(lag, ir_.getInt64(count))),
               mostSweeps / count);
    const auto unlessSmall = [&](Value *value, std::int64_t otherwise) {
      PHINode *phi = PHINode::Create(ir_.getInt64Ty(), 2, "", join->getParent()->begin());
      phi->addIncoming(ir_.CreateSelect(holds, value, ir_.getInt64(otherwise)), large);
      phi->addIncoming(ir_.getInt64(otherwise), series_.entry);
      return phi;
    };
    return {unlessSmall(rows, 0), unlessSmall(height, endless), unlessSmall(lag, 0),
            unlessSmall(steps, endless)};
  }

private:
  Value *valueOf(const SCEV *expression) {
    return ir_.CreateFreeze(
        SCEVExpander(evolution_, "band").expandCodeFor(expression, nullptr, ir_.GetInsertPoint()));
  }
  Value *atLeastOne(Value *value) {
    return ir_.CreateBinaryIntrinsic(Intrinsic::smax, value, ir_.getInt64(1));
  }

  Value *lagOf() {
    Value *lag = ir_.getInt64(0);
    for (const Family &family : series_.families) {
      if (!family.lowWritten)
        continue;
      Value *span =
          valueOf(evolution_.getSMaxExpr(evolution_.getMinusSCEV(family.highWritten, family.low),
                                         evolution_.getMinusSCEV(family.high, family.lowWritten)));
      lag = ir_.CreateBinaryIntrinsic(
          Intrinsic::umax, lag,
          ir_.CreateUDiv(ir_.CreateSub(span, ir_.getInt64(1)), atLeastOne(valueOf(family.pitch))));
    }
    return lag;
  }

  Value *guard() {
    Type *wide = ir_.getInt64Ty();
    const SCEV *zero = evolution_.getZero(wide);
    std::vector<Assumption> facts;
    SmallVector<std::pair<Footprint, bool>> earlier;
    for (const Family &family : series_.families) {
      if (!family.pitch->isZero())
        facts.emplace_back(
            assume::Holds{evolution_.getComparePredicate(CmpInst::ICMP_SGT, family.pitch, zero)});
      for (Value *array : family.arrays) {
        const SCEV *start = evolution_.getPtrToIntExpr(evolution_.getSCEV(array), wide);
        const Footprint all{evolution_.getAddExpr(start, family.low), zero,
                            evolution_.getAddExpr(start, family.end), zero};
        for (const auto &[bytes, isWritten] : earlier)
          if (isWritten || family.lowWritten)
            facts.emplace_back(assume::Apart{all, bytes, false});
        earlier.emplace_back(all, family.lowWritten != nullptr);
      }
    }
    const auto test = [&](ArrayRef<Assumption> some, const SCEV *iterations) {
      return emitGuard(some, *ir_.GetInsertBlock(), {}, iterations, evolution_);
    };
    Value *holds = test(facts, nullptr);
    for (const Sweep &sweep : series_.sweeps)
      holds = ir_.CreateAnd(holds, test(sweep.assumptions, sweep.rows));
    for (const auto &[condition, outcome] : series_.conditions)
      holds =
          ir_.CreateAnd(holds, ir_.CreateICmpEQ(ir_.CreateFreeze(condition), ir_.getInt1(outcome)));
    return holds;
  }

  const Series &series_;
  const PassContext &pass_;
  ScalarEvolution &evolution_;
  const CpuModel &model_;
  IRBuilder<> ir_;
};

/// The blocks and values of one sweep, from before the first change.
struct Parts {
  Parts(const Sweep &sweep, ScalarEvolution &evolution)
      : sweep(sweep), preheader(sweep.loop->getLoopPreheader()), header(sweep.loop->getHeader()),
        latch(sweep.loop->getLoopLatch()), exit(sweep.loop->getExitBlock()) {
    SCEVExpander expander(evolution, "band");
    rows = expander.expandCodeFor(sweep.rows, nullptr, preheader->getTerminator());
    for (const SCEV *step : make_second_range(sweep.inductions))
      steps.push_back(expander.expandCodeFor(step, nullptr, preheader->getTerminator()));
  }

  const Sweep &sweep;
  BasicBlock *preheader;
  BasicBlock *header;
  BasicBlock *latch;
  BasicBlock *exit;
  Value *rows;
  SmallVector<Value *> steps;
};

class Bands {
public:
  Bands(const Series &series, const PassContext &pass)
      : series_(series), ir_(pass.function.getContext()) {
    Loop &first = series.time ? *series.time : *series.sweeps.front().loop;
    shape_ = Shaper(series, pass).run();
    // The first sweep's own preheader is to be inside the loop over bands.
    entry_ = first.getLoopPreheader();
    bandHeader_ = SplitBlock(entry_, entry_->getTerminator(), &pass.get<DominatorTreeAnalysis>(),
                             &pass.get<LoopAnalysis>());
    for (const Sweep &sweep : series.sweeps)
      parts_.emplace_back(sweep, pass.get<ScalarEvolutionAnalysis>());
    ir_.SetCurrentDebugLocation(first.getStartLoc());
    tag_ = [&first] {
      return nest::tagFor(first, {.isReported = false, .staysScalar = true, .expected = 1}, false);
    };
  }

  void run() {
    if (series_.time)
      tileTime();
    else
      fuse();
  }

private:
  static PHINode *phiIn(BasicBlock *block, Value *initial, BasicBlock *from) {
    PHINode *phi = PHINode::Create(initial->getType(), 2, "", block->begin());
    phi->addIncoming(initial, from);
    return phi;
  }
  BasicBlock *blockBefore(BasicBlock *next) {
    return BasicBlock::Create(ir_.getContext(), "band", next->getParent(), next);
  }

  /// Keeps a sweep to the band that starts at `top`, which may have none of its rows. Returns the
  /// block that it then starts from.
  BasicBlock *keepToBand(const Parts &parts, Value *top) {
    ir_.SetInsertPoint(parts.preheader->getTerminator());
    Value *first = ir_.CreateBinaryIntrinsic(Intrinsic::smax, top, ir_.getInt64(0));
    Value *end =
        ir_.CreateBinaryIntrinsic(Intrinsic::smin, ir_.CreateAdd(top, shape_.height), parts.rows);
    Value *hasRows = ir_.CreateICmpSLT(first, end);
    Value *length = ir_.CreateSub(end, first);
    for (const auto [phi, step] : zip_equal(make_first_range(parts.sweep.inductions), parts.steps))
      phi->setIncomingValueForBlock(
          parts.preheader,
          advanced(ir_, phi->getIncomingValueForBlock(parts.preheader), step, first));
    BasicBlock *start = parts.preheader->splitBasicBlock(parts.preheader->getTerminator());
    ReplaceInstWithInst(parts.preheader->getTerminator(),
                        BranchInst::Create(start, parts.exit, hasRows));
    setLength(*start, *parts.header, *parts.latch, length);
    return start;
  }

  /// Closes the loop over bands, after so many sweeps in each.
  void endBand(PHINode *top, Value *sweeps, BasicBlock *after, MDNode *tag) {
    Value *next = ir_.CreateAdd(top, shape_.height);
    top->addIncoming(next, ir_.GetInsertBlock());
    Value *end = ir_.CreateAdd(shape_.rows, ir_.CreateMul(shape_.lag, sweeps));
    ir_.CreateCondBr(ir_.CreateICmpSLT(next, end), bandHeader_, after)
        ->setMetadata(LLVMContext::MD_loop, tag);
  }

  Value *topOf(const Parts &parts, Value *top, Value *earlierSweeps) {
    ir_.SetInsertPoint(parts.preheader->getTerminator());
    Value *number = ir_.CreateAdd(earlierSweeps, ir_.getInt64(&parts - parts_.data()));
    return ir_.CreateSub(top, ir_.CreateMul(shape_.lag, number));
  }

  void fuse() {
    MDNode *tag = tag_();
    PHINode *top = phiIn(bandHeader_, ir_.getInt64(0), entry_);
    const Parts &last = parts_.back();
    BasicBlock *after = last.exit->splitBasicBlock(last.exit->getFirstNonPHIIt());
    const SmallVector<PHINode *> results(make_pointer_range(last.exit->phis()));
    SmallVector<std::pair<PHINode *, PHINode *>> carried;
    for (const Parts &parts : parts_) {
      BasicBlock *start = keepToBand(parts, topOf(parts, top, ir_.getInt64(0)));
      for (PHINode *phi : parts.sweep.carried) {
        PHINode *before = phiIn(bandHeader_, phi->getIncomingValueForBlock(start), entry_);
        phi->setIncomingValueForBlock(start, before);
        Value *next = phi->getIncomingValueForBlock(parts.latch);
        carried.emplace_back(before, phiIn(parts.exit, next, parts.latch));
        carried.back().second->addIncoming(before, parts.preheader);
        for (PHINode *result : results)
          if (&parts == &last && result->getNumIncomingValues() == 1 &&
              result->getIncomingValue(0) == next)
            result->addIncoming(before, parts.preheader);
      }
    }
    for (const auto &[before, next] : carried)
      before->addIncoming(next, last.exit);
    last.exit->getTerminator()->eraseFromParent();
    ir_.SetInsertPoint(last.exit);
    endBand(top, ir_.getInt64(parts_.size() - 1), after, tag);
  }

  void tileTime() {
    const std::array tags{tag_(), tag_()};
    BasicBlock *header = series_.time->getHeader();
    BasicBlock *latch = series_.time->getLoopLatch();
    BasicBlock *exit = series_.time->getExitBlock();
    auto *repeat = cast<BranchInst>(latch->getTerminator());
    BasicBlock *tileHeader = entry_->splitBasicBlock(entry_->getTerminator());
    BasicBlock *bandLatch = blockBefore(exit);
    BasicBlock *tileLatch = blockBefore(exit);
    for (PHINode &phi : header->phis()) {
      PHINode *atTile = phiIn(tileHeader, phi.getIncomingValueForBlock(bandHeader_), entry_);
      atTile->addIncoming(phi.getIncomingValueForBlock(latch), tileLatch);
      phi.setIncomingValueForBlock(bandHeader_, atTile);
    }
    PHINode *top = phiIn(bandHeader_, ir_.getInt64(0), tileHeader);
    PHINode *step = phiIn(header, ir_.getInt64(0), bandHeader_);
    ir_.SetInsertPoint(header->getFirstInsertionPt());
    Value *earlierSweeps = ir_.CreateMul(step, ir_.getInt64(parts_.size()));

    ir_.SetInsertPoint(repeat);
    Value *goesOn = repeat->getCondition();
    goesOn = repeat->getSuccessor(0) == header ? goesOn : ir_.CreateNot(goesOn);
    Value *done = ir_.CreateAdd(step, ir_.getInt64(1));
    step->addIncoming(done, latch);
    repeat->setCondition(ir_.CreateAnd(goesOn, ir_.CreateICmpULT(done, shape_.steps)));
    repeat->setSuccessor(0, header);
    repeat->setSuccessor(1, bandLatch);
    repeat->setMetadata(LLVMContext::MD_prof, nullptr);
    ir_.SetInsertPoint(bandLatch);
    endBand(top, ir_.CreateMul(done, ir_.getInt64(parts_.size())), tileLatch, tags[0]);
    ir_.SetInsertPoint(tileLatch);
    ir_.CreateCondBr(goesOn, tileHeader, exit)->setMetadata(LLVMContext::MD_loop, tags[1]);
    exit->replacePhiUsesWith(latch, tileLatch);
    for (const Parts &parts : parts_)
      keepToBand(parts, topOf(parts, top, earlierSweeps));
  }

  const Series &series_;
  IRBuilder<> ir_;
  Shape shape_{};
  BasicBlock *entry_;
  BasicBlock *bandHeader_;
  SmallVector<Parts, 2> parts_;
  std::function<MDNode *()> tag_;
};

} // namespace

void runInBands(const Series &series, const PassContext &pass) { Bands(series, pass).run(); }

} // namespace lanewise::vectorize::sweeps
