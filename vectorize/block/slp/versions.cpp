// The SLP pass. A block whose pointers may overlap first gets two versions, if that pays:
//
//     y[0] = x[0] + 1;  y[1] = x[1] + 1;   =>   if (y != x + 1)  y[0..1] = x[0..1] + 1;
//                                               else             the block as it was
//
// A test that can cover every iteration goes ahead of the loop, so that what the loop
// carries can stay in a vector. Then both versions are packed, and only the first with the
// knowledge of the test.
#include "vectorize/analysis/guard.hpp"
#include "vectorize/block/block_passes.hpp"
#include "vectorize/block/slp/reloads.hpp"
#include "vectorize/block/slp/slp_vectorizer.hpp"
#include "vectorize/block/slp/trial.hpp"
#include "vectorize/loop/alternatives.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using namespace slp;

void expectTaken(Instruction &branch) {
  branch.setMetadata(LLVMContext::MD_prof,
                     MDBuilder(branch.getContext()).createBranchWeights(15, 1));
}

/// Returns the fallback.
BasicBlock *versionLoop(const BlockGuard &guard, const PassContext &pass) {
  Loop &loop = *guard.loop;
  LoopInfo &loops = pass.get<LoopAnalysis>();
  DominatorTree &dominators = pass.get<DominatorTreeAnalysis>();
  ScalarEvolution &evolution = pass.get<ScalarEvolutionAnalysis>();
  if (!loop.getLoopPreheader())
    InsertPreheaderForLoop(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
  BasicBlock *fork = loop.getLoopPreheader();
  Value *holds =
      emitGuard(guard.assumptions, *fork, loop.getStartLoc(), guard.iterations, evolution);
  formDedicatedExitBlocks(&loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
  formLCSSA(loop, dominators, &loops, &evolution);
  const Loop *fallback = copyUnless(loop, holds, pass);
  expectTaken(*fork->getTerminator());
  return fallback->getHeader();
}

BasicBlock *versionBlock(BasicBlock &fork, const BlockGuard &guard, const PassContext &pass) {
  LoopInfo &loops = pass.get<LoopAnalysis>();
  DominatorTree &dominators = pass.get<DominatorTreeAnalysis>();
  BasicBlock *body = SplitBlock(&fork, fork.getFirstNonPHIIt(), &dominators, &loops);
  BasicBlock *join = SplitBlock(body, body->getTerminator(), &dominators, &loops);
  for (Instruction &instruction : make_early_inc_range(*body))
    if (isa<AllocaInst>(instruction) || is_contained(guard.inputs, &instruction))
      instruction.moveBefore(fork.getTerminator()->getIterator());
  Value *holds = emitGuard(guard.assumptions, fork, guard.accesses.front().first->getDebugLoc(),
                           nullptr, pass.get<ScalarEvolutionAnalysis>());

  ValueToValueMapTy copies;
  BasicBlock *fallback = CloneBasicBlock(body, copies, ".overlap", &pass.function);
  remapInstructionsInBlocks(fallback, copies);
  ReplaceInstWithInst(fork.getTerminator(), BranchInst::Create(body, fallback, holds));
  expectTaken(*fork.getTerminator());
  IRBuilder<> ir(join, join->begin());
  for (Instruction &result : *body) {
    if (!result.isUsedOutsideOfBlock(body))
      continue;
    PHINode *either = ir.CreatePHI(result.getType(), 2);
    result.replaceUsesOutsideBlock(either, body);
    either->addIncoming(&result, body);
    either->addIncoming(copies[&result], fallback);
  }
  return fallback;
}

Versions addVersions(const PassContext &pass) {
  // Each version has the analyses made anew.
  constexpr unsigned maxVersions = 32;
  Versions versions;
  // A version changes the addresses in the blocks after it, so those are judged later.
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&pass.function)) {
    if (!isOpenToPacking(pass.get<LoopAnalysis>().getLoopFor(block)))
      continue;
    std::optional<BlockGuard> guard = payingGuardFor(*block, pass);
    if (!guard)
      continue;
    if (versions.fallbacks.size() == maxVersions) {
      pass.runOutAt(*guard->accesses.front().first);
      break;
    }
    if (guard->loop) {
      versions.fallbacks.push_back(versionLoop(*guard, pass));
    } else {
      versions.fallbacks.push_back(versionBlock(*block, *guard, pass));
      erase_if(guard->accesses, [&](auto access) { return access.first->getParent() == block; });
    }
    removeReloads(guard->accesses);
    append_range(versions.guarded, guard->accesses);
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
  }
  return versions;
}

} // namespace

PreservedAnalyses vectorizeBlocks(const PassContext &pass) {
  const Versions versions = addVersions(pass);
  const PreservedAnalyses preserved = packBlocks(pass, versions);
  return versions.fallbacks.empty() ? preserved : PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
