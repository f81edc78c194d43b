// A candidate gets up to three copies of its source around it.
//
//     if (undecided)                the loop vectorizer prices both sides, and keeps one
//       if (not tiny)
//         if (guard) candidate
//         else       source         vectorized only if plausible input fails the guard
//       else         source         as scalar code
//     else           source
#include "vectorize/nest/commit.hpp"

#include "vectorize/analysis/guard.hpp"
#include "vectorize/loop/alternatives.hpp"
#include "vectorize/plan/emitter.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// Schedules are there to spare a loop its cache lines, so the price of the source must count
/// those.
void tagFarAccesses(Loop &source, ScalarEvolution &evolution) {
  for (Loop *loop : source.getLoopsInPreorder()) {
    // The lines of a few rows are still there for the next run.
    constexpr unsigned fewRows = 16;
    if (const unsigned rows = evolution.getSmallConstantTripCount(loop); rows && rows <= fewRows)
      continue;
    SmallPtrSet<const SCEV *, 4> lines;
    const AffineAnalysis affine(evolution, *loop);
    for (BasicBlock *block : loop->isInnermost() ? loop->getBlocks() : ArrayRef<BasicBlock *>())
      for (Instruction &access : make_filter_range(*block, IsaPred<LoadInst, StoreInst>)) {
        std::vector<Assumption> unused;
        const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
        const auto value = affine.affineOf(address, &unused);
        const auto stride = value ? constantOf(value->stride) : std::nullopt;
        if (!stride || std::cmp_greater(std::abs(*stride), TargetDescription::lineBytes))
          lines.insert(splitConstant(evolution, value ? value->start : address).second);
      }
    if (!lines.empty())
      addStringMetadataToLoop(loop, farAccessesTag.str().c_str(), lines.size());
  }
}

/// The loops around the deepest statement.
Recipes deepestIn(Recipe *region) {
  Recipes deepest;
  for (Recipe *statement : statementsOf(region))
    if (const Recipes loops = deepestIn(statement); loops.size() > deepest.size())
      deepest = loops;
  if (region->is(Op::Loop))
    deepest.push_back(region);
  return deepest;
}

/// That the nest is not tiny. Lengths that are known were the schedule's to judge.
std::vector<Assumption> sizeTests(Writer &out) {
  constexpr unsigned leastIterations = 100;
  out.needs(deepestIn(out.nest.source.plan.root()), leastIterations);
  std::vector<Assumption> tests;
  for (const auto &[loops, iterations] : out.leastWork)
    if (!all_of(loops, knownCountOf))
      tests.push_back(out.nest.atLeast(loops, iterations));
  return tests;
}

/// A rare side is not priced.
void expectTaken(Instruction *branch) {
  branch->setMetadata(LLVMContext::MD_prof,
                      MDBuilder(branch->getContext()).createBranchWeights(16, 1));
}

/// With no interleave, it stays scalar.
void setAside(Loop &nest, unsigned interleave) {
  for (Loop *loop : nest.getLoopsInPreorder())
    loop->setLoopID(tagFor(
        *loop, {.isReported = false, .staysScalar = interleave == 0, .interleave = interleave}));
}

} // namespace

void commit(Writer &out) {
  LoopPlan &source = out.nest.source;
  Loop &loop = source.loop;
  const PassContext &pass = source.analyses.pass;
  ScalarEvolution &evolution = source.analyses.evolution;
  const auto branchOff = [&](Value *condition) {
    BasicBlock *fork = loop.getLoopPreheader();
    Loop *copy = copyUnless(loop, condition, pass);
    expectTaken(fork->getTerminator());
    return copy;
  };

  const bool isForced = source.analyses.options.width != 0;
  RewriteRemark &remark = pass.remark(loop, isForced ? "a nest" : "a nest, priced in two orders");
  for (const StringRef technique : out.techniques)
    remark.addTechnique(technique.str());
  if (IRBuilder<> ir(loop.getLoopPreheader()->getTerminator()); !isForced) {
    tagFarAccesses(loop, evolution);
    branchOff(undecided(ir));
  }

  const std::vector<Assumption> sizes = isForced ? std::vector<Assumption>() : sizeTests(out);
  if (out.fallbackInterleave == 0)
    append_range(source.assumptions, sizes);
  else if (!sizes.empty())
    setAside(*branchOff(emitGuard(sizes, loop, nullptr, evolution)), 0);

  Value *holds = emitGuard(source.assumptions, loop, source.iterations, evolution);
  Instruction *entry = loop.getLoopPreheader()->getTerminator();
  SCEVExpander expander(evolution, "nest");
  out.finish();
  expandLiveIns(out.plan, expander, entry);
  BasicBlock *start =
      BasicBlock::Create(holds->getContext(), "nest", entry->getFunction(), loop.getHeader());
  IRBuilder<>(emitPlan(out.plan, start, loop.getStartLoc(), nullptr).end)
      .CreateBr(loop.getExitBlock());
  setAside(loop, out.fallbackInterleave);
  expectTaken(IRBuilder<>(entry).CreateCondBr(holds, start, loop.getHeader()));
  entry->eraseFromParent();
}

} // namespace lanewise::vectorize::nest
