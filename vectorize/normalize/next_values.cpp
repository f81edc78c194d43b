//     last = i >= n;                         last = i >= n;
//     i += !last;                            i += 1;
//     if (last || i > n) break;              if (last || i > n) break;
//
// This is how an inclusive range avoids a wrap. A phi takes its next value only if no test at the
// latch has ended the loop, and each of those tests matters only if none before it has. Such values
// are computed again with the outcomes filled in; the old ones stay for their other users.
#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/normalize/normalize.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Latch {
public:
  Latch(Loop &loop, BranchInst &branch)
      : loop_(loop), branch_(branch), ir_(&branch),
        exitsWhen_(!loop.contains(branch.getSuccessor(0))) {}

  bool simplify() {
    branch_.setCondition(pass(branch_.getCondition()));
    for (PHINode &phi : loop_.getHeader()->phis())
      phi.setIncomingValueForBlock(branch_.getParent(),
                                   given(phi.getIncomingValueForBlock(branch_.getParent())));
    return changed_;
  }

private:
  /// Returns the test as it is given the earlier ones, and notes that it has not ended the loop.
  Value *pass(Value *test) {
    const auto parts = splitExitCondition(test, exitsWhen_);
    if (!parts) {
      Value *simpler = given(test);
      passed_.insert(test);
      return simpler;
    }
    Value *first = pass(parts->first);
    Value *second = pass(parts->second);
    if (std::pair(first, second) == *parts)
      return test;
    // The second may now be poison where the first ends the loop.
    return exitsWhen_ ? ir_.CreateLogicalOr(first, second) : ir_.CreateLogicalAnd(first, second);
  }

  Value *given(Value *value, unsigned depth = 0) {
    constexpr unsigned maxDepth = 5;
    if (passed_.contains(value)) {
      changed_ = true;
      return ir_.getInt1(!exitsWhen_);
    }
    auto *instruction = dyn_cast<Instruction>(value);
    if (depth == maxDepth || passed_.empty() ||
        !isa_and_present<BinaryOperator, CastInst, SelectInst, CmpInst>(instruction) ||
        !loop_.contains(instruction) || instruction->isIntDivRem())
      return value;
    const auto operands = map_to_vector<3>(instruction->operand_values(),
                                           [&](Value *each) { return given(each, depth + 1); });
    if (equal(operands, instruction->operand_values()))
      return value;
    Instruction *copy = ir_.Insert(instruction->clone());
    for (const auto [position, operand] : enumerate(operands))
      copy->setOperand(position, operand);
    return copy;
  }

  Loop &loop_;
  BranchInst &branch_;
  IRBuilder<> ir_;
  bool exitsWhen_;
  SmallPtrSet<const Value *, 4> passed_;
  bool changed_ = false;
};

} // namespace

PreservedAnalyses simplifyNextValues(const PassContext &pass) {
  bool changed = false;
  LoopInfo &loops = pass.get<LoopAnalysis>();
  for (Loop *loop : loops.getLoopsInPreorder()) {
    BasicBlock *latch = loop->getLoopLatch();
    if (!latch || !loop->isLoopExiting(latch))
      continue;
    if (auto *branch = dyn_cast<BranchInst>(latch->getTerminator());
        branch && Latch(*loop, *branch).simplify()) {
      pass.remark(*loop, "the values for the next iteration").addTechnique("known exit test");
      changed = true;
    }
  }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
