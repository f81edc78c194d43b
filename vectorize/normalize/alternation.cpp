//     use(sign);                         use(i % 2 ? -first : first);
//     sign = -sign;
//
// Two negations, or two swaps of a pair of variables, give back what the loop started with.
#include "vectorize/loop/hints.hpp"
#include "vectorize/normalize/normalize.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// The phi's value in odd iterations, if it has just two values.
Value *secondValueOf(PHINode &phi, const Loop &loop) {
  BasicBlock *entry = loop.getLoopPreheader();
  Value *first = phi.getIncomingValueForBlock(entry);
  Value *next = phi.getIncomingValueForBlock(loop.getLoopLatch());
  IRBuilder<> ir(entry->getTerminator());
  Value *total = nullptr;
  if (match(next, m_FNeg(m_Specific(&phi))))
    return ir.CreateFNeg(first);
  if (match(next, m_Sub(m_Value(total), m_Specific(&phi))) && loop.isLoopInvariant(total))
    return ir.CreateSub(total, first);
  if (match(next, m_c_Xor(m_Value(total), m_Specific(&phi))) && loop.isLoopInvariant(total))
    return ir.CreateXor(total, first);
  const auto *other = dyn_cast<PHINode>(next);
  if (other && other != &phi && other->getParent() == phi.getParent() &&
      !phi.getType()->isPointerTy() && other->getIncomingValueForBlock(loop.getLoopLatch()) == &phi)
    return other->getIncomingValueForBlock(entry);
  return nullptr;
}

bool closeIn(Loop &loop) {
  SmallVector<std::pair<PHINode *, Value *>, 2> found;
  for (PHINode &phi : loop.getHeader()->phis())
    if (Value *second = secondValueOf(phi, loop))
      found.emplace_back(&phi, second);
  if (found.empty())
    return false;

  BasicBlock *header = loop.getHeader();
  IRBuilder<> ir(header, header->begin());
  PHINode *turn = ir.CreatePHI(ir.getInt32Ty(), 2, "turn");
  ir.SetInsertPoint(header->getFirstInsertionPt());
  Value *next = ir.CreateAdd(turn, ir.getInt32(1));
  for (BasicBlock *from : predecessors(header))
    turn->addIncoming(loop.contains(from) ? next : ir.getInt32(0), from);
  Value *isEven = ir.CreateIsNull(ir.CreateAnd(turn, 1));
  for (const auto &[phi, second] : found) {
    phi->replaceAllUsesWith(
        ir.CreateSelect(isEven, phi->getIncomingValueForBlock(loop.getLoopPreheader()), second));
    phi->eraseFromParent();
  }
  addTechnique(loop, "alternation");
  return true;
}

} // namespace

PreservedAnalyses closeAlternations(const PassContext &pass) {
  bool changed = false;
  for (Loop *loop : pass.get<LoopAnalysis>().getLoopsInPreorder())
    if (loop->isInnermost() && loop->isLoopSimplifyForm())
      changed |= closeIn(*loop);
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
