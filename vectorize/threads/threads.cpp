// In each nest, the outermost loop that is independent gets a second version, for threads.
//
//     if (there is enough work && the guard holds) launch(...)
//     else the loop as it was
#include "vectorize/threads/threads.hpp"

#include "vectorize/analysis/affine.hpp"
#include "vectorize/analysis/guard.hpp"
#include "vectorize/loop/inductions.hpp"
#include "vectorize/threads/parallel_loop.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace threads {
namespace {

/// In scalar instructions. As vector code, they take about as long as waking a thread does.
constexpr std::int64_t leastWork = 1 << 20;

class Splitter {
public:
  explicit Splitter(const PassContext &pass) : pass_(pass) {
    for (const Argument &parameter : pass.function.args())
      if (parameter.hasNoAliasAttr() && !PointerMayBeCaptured(&parameter, /*ReturnCaptures=*/false))
        sealed_.insert(&parameter);
  }

  /// Returns whether it has split the loop, which leaves all analyses out of date.
  bool split(Loop &loop) {
    auto outcome = analyze(loop, pass_);
    if (const auto *obstacle = std::get_if<Obstacle>(&outcome))
      return decline(loop, *obstacle);
    const ParallelLoop &parallel = std::get<ParallelLoop>(outcome);
    ScalarEvolution &evolution = pass_.get<ScalarEvolutionAnalysis>();
    isEven_ = true;
    const SCEV *work = workOf(loop, parallel);
    if (evolution.getUnsignedRangeMax(work).ult(leastWork))
      return decline(loop, {"unprofitable", "it has too little work to repay threads"});

    // The test for each row would cost more than a rare, long row gains.
    if (loop.isInnermost() && !getBooleanLoopAttribute(&loop, parallelPragmaTag) &&
        !loop.isOutermost() && !evolution.isLoopInvariant(parallel.length, loop.getParentLoop()))
      return decline(loop, {"unprofitable",
                            "it is a row whose length changes, and most of those are short",
                            "if its rows are long, ask for threads with #pragma omp parallel for"});

    SCEVExpander expander(evolution, "threads");
    Instruction *entry = loop.getLoopPreheader()->getTerminator();
    const auto valueOf = [&](const SCEV *value) {
      return expander.expandCodeFor(value, nullptr, entry);
    };
    const auto piece =
        outline(parallel, map_to_vector(make_second_range(parallel.inductions), valueOf), sealed_);
    if (!piece)
      return decline(loop, {"side-effect", "it shares a variable that each iteration declares"});
    describe(parallel);
    SmallVector<Value *> arguments = piece->inputs;
    arguments.push_back(valueOf(parallel.length));
    for (const Reduction &reduction : parallel.reductions)
      arguments.push_back(reduction.phi->getIncomingValueForBlock(entry->getParent()));
    // A short call should pay for one comparison, and no more.
    const bool isFlat = loop.isInnermost();
    IRBuilder<> ir(entry);
    Value *isLarge =
        ir.CreateICmpUGE(ir.CreateFreeze(valueOf(isFlat ? parallel.length : work)),
                         ir.getInt64(isFlat ? leastWork / ownWorkOf(loop) : leastWork));
    branchOff(parallel, isLarge, *makeLaunch(parallel, *piece, divisionOf(loop)), arguments);
    return true;
  }

  bool decline(const Loop &loop, const Obstacle &obstacle) const {
    RewriteRemark &remark = pass_.remark(loop, "a loop");
    std::tie(remark.code, remark.reason, remark.hint) =
        std::tie(obstacle.code, obstacle.reason, obstacle.hint);
    return false;
  }

private:
  static unsigned weightOf(const Instruction &instruction) {
    if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))
      return instruction.mayReadOrWriteMemory() ? 1000 : 30;
    return instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ? 8 : 1;
  }

  /// Of one iteration, without its inner loops.
  std::uint64_t ownWorkOf(const Loop &loop) const {
    std::uint64_t own = 0;
    for (const BasicBlock *block : loop.blocks())
      if (pass_.get<LoopAnalysis>().getLoopFor(block) == &loop)
        own += sum_of(map_range(*block, weightOf), 0U);
    return own;
  }

  /// The instructions that one run of a loop in the nest may take, up to `leastWork`.
  const SCEV *workOf(const Loop &loop, const ParallelLoop &parallel) {
    ScalarEvolution &evolution = pass_.get<ScalarEvolutionAnalysis>();
    Type *wide = parallel.length->getType();
    const auto capped = [&](const SCEV *value) {
      return evolution.getUMinExpr(value, evolution.getConstant(wide, leastWork));
    };
    const SCEV *each = evolution.getConstant(wide, ownWorkOf(loop));
    for (const Loop *inner : loop)
      each = evolution.getAddExpr(each, workOf(*inner, parallel));

    const SCEV *most = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
    const bool isCounted = !isa<SCEVCouldNotCompute>(most);
    const bool isKnown = isCounted && AffineAnalysis(evolution, *parallel.loop).isAvailable(most);
    isEven_ &= isKnown && most == evolution.getBackedgeTakenCount(&loop);
    // A length that changes is taken to be that of a triangle, or else to be short.
    constexpr unsigned usualLength = 16;
    const SCEV *length = evolution.getConstant(wide, usualLength);
    if (isKnown)
      length = evolution.getAddExpr(capped(evolution.getTruncateOrZeroExtend(most, wide)),
                                    evolution.getOne(wide));
    else if (isCounted && SCEVExprContains(most, [](const SCEV *part) {
               return part->getSCEVType() == scAddRecExpr;
             }))
      length = capped(evolution.getUDivExpr(parallel.length, evolution.getConstant(wide, 2)));
    return capped(evolution.getMulExpr(length, each));
  }

  /// Small pieces even out the load, and large ones let a nest use its caches.
  Division divisionOf(const Loop &loop) const {
    const unsigned threads = pass_.setup.options.threads;
    constexpr unsigned assumedThreads = 16;
    constexpr unsigned wholeVectors = 64;
    return {threads, (threads ? threads : assumedThreads) * (isEven_ ? 2 : 16),
            loop.isInnermost() && isEven_ && !getBooleanLoopAttribute(&loop, parallelPragmaTag)
                ? wholeVectors
                : 1};
  }

  void describe(const ParallelLoop &parallel) const {
    const unsigned threads = pass_.setup.options.threads;
    RewriteRemark &remark = pass_.remark(
        *parallel.loop, "a loop, split among " + (threads ? std::to_string(threads) : "all") +
                            " threads when it has enough work");
    if (parallel.isPromised)
      remark.addTechnique("pragma");
    if (!parallel.assumptions.empty())
      remark.addTechnique("guard");
    if (!parallel.reductions.empty())
      remark.addTechnique("reduction");
    if (!parallel.privates.empty())
      remark.addTechnique("private variables");
  }

  void branchOff(const ParallelLoop &parallel, Value *isLarge, Function &launch,
                 ArrayRef<Value *> arguments) {
    const Loop &loop = *parallel.loop;
    BasicBlock *latch = loop.getLoopLatch();
    BasicBlock *exit = loop.getExitBlock();
    Instruction *entry = loop.getLoopPreheader()->getTerminator();
    IRBuilder<> ir(entry);
    DomTreeUpdater dominators(pass_.get<DominatorTreeAnalysis>(),
                              DomTreeUpdater::UpdateStrategy::Eager);
    BasicBlock *large =
        SplitBlockAndInsertIfThen(isLarge, entry, false,
                                  MDBuilder(ir.getContext()).createUnlikelyBranchWeights(),
                                  &dominators, &pass_.get<LoopAnalysis>())
            ->getParent();
    Value *holds = emitGuard(parallel.assumptions, *large, loop.getStartLoc(), parallel.length,
                             pass_.get<ScalarEvolutionAnalysis>());
    BasicBlock *threaded = BasicBlock::Create(ir.getContext(), "threads", &pass_.function, exit);
    ReplaceInstWithInst(large->getTerminator(),
                        BranchInst::Create(threaded, entry->getParent(), holds));
    ir.SetInsertPoint(threaded);
    ir.SetCurrentDebugLocation(loop.getStartLoc());
    Value *totals = ir.CreateCall(&launch, arguments);
    for (PHINode &phi : exit->phis()) {
      Value *value = phi.getIncomingValue(0);
      for (const auto [index, reduction] : enumerate(parallel.reductions))
        if (reduction.phi->getIncomingValueForBlock(latch) == value)
          value = ir.CreateExtractValue(totals, index);
      phi.addIncoming(value, threaded);
    }
    ir.CreateBr(exit);
    for (const Attribute::AttrKind kind : {Attribute::Memory, Attribute::NoSync, Attribute::NoFree})
      pass_.function.removeFnAttr(kind);
  }

  const PassContext &pass_;
  SmallPtrSet<const Value *, 8> sealed_;
  /// Whether all iterations of the loop at hand have the same work.
  bool isEven_ = true;
};

} // namespace
} // namespace threads

PreservedAnalyses splitAmongThreads(const PassContext &pass) {
  if (pass.function.hasFnAttribute(threadCodeAttribute) || pass.get<LoopAnalysis>().empty())
    return PreservedAnalyses::all();
  if (pass.setup.options.threads == 1) {
    for (const Loop *loop : pass.get<LoopAnalysis>().getLoopsInPreorder())
      if (getBooleanLoopAttribute(loop, parallelPragmaTag))
        threads::Splitter(pass).decline(
            *loop, {"one-thread", "its pragma asks for threads, and the option allows one",
                    "set threads to a number above 1, or to auto"});
    return PreservedAnalyses::all();
  }

  threads::Splitter splitter(pass);
  simplifyLoops(pass);
  // Loops are known by their headers, since each change rebuilds the analyses.
  SmallVector<BasicBlock *> headers;
  const auto enqueue = [&](const auto &loops) {
    for (const Loop *loop : loops)
      headers.push_back(loop->getHeader());
  };
  enqueue(pass.get<LoopAnalysis>());
  constexpr unsigned maxChanges = 16;
  for (unsigned changes = 0; !headers.empty();) {
    Loop &loop = *pass.get<LoopAnalysis>().getLoopFor(headers.pop_back_val());
    if (changes == maxChanges) {
      pass.runOutAt(loop.getHeader()->front());
      break;
    }
    if (!splitter.split(loop)) {
      enqueue(loop);
      continue;
    }
    ++changes;
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
    simplifyLoops(pass);
  }
  return PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
