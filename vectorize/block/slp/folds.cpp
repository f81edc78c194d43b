// Folding a vector's lanes takes several steps, and adding two vectors takes one:
//
//     sum(a) + x + sum(b)        =>   x + sum(a + b)
//     for (...) s += sum(row);   =>   for (...) v += row;  s += sum(v);
//
// The same goes for and, or and xor. Integers wrap the same in any order once their wrap flags are
// gone, and a truncation commutes with all four.
#include "vectorize/block/slp/folds.hpp"

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/block/slp/slp_vectorizer.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::slp {
namespace {

bool isStep(const Instruction &instruction) {
  return instruction.getType()->isIntegerTy() &&
         (instruction.getOpcode() == Instruction::Add || instruction.isBitwiseLogicOp());
}

/// The first `count` lanes of a vector, combined.
struct Fold {
  Value *vector;
  unsigned count;
};

/// The vector of which these are `count` lanes from `first` on.
Value *wholeOf(Value *part, unsigned first, unsigned count) {
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(part);
  if (shuffle && first + count <= widthOf(shuffle->getOperand(0)) &&
      equal(shuffle->getShuffleMask().take_front(count), seq<int>(first, first + count)))
    return shuffle->getOperand(0);
  return first == 0 ? part : nullptr;
}

class Tree {
public:
  explicit Tree(BinaryOperator &root) : root_(root), opcode_(root.getOpcode()) {
    for (SmallVector<Value *, 16> open(root.operands()); !open.empty();) {
      Value *term = open.pop_back_val();
      if (auto *step = dyn_cast<BinaryOperator>(term); step && isOwn(step) && isLike(*step))
        append_range(open, step->operands());
      else
        addLeaf(term);
    }
    for (const auto &[vector, lanes] : extracts_)
      addExtracts(vector, lanes);
  }

  bool rewrite(const PassContext &pass) {
    const Loop *loop = pass.get<LoopAnalysis>().getLoopFor(root_.getParent());
    PHINode *carried = loop ? accumulatorIn(*loop) : nullptr;
    if (folds_.empty() || (!carried && all_of(make_second_range(folds_),
                                              [](const auto &alike) { return alike.size() == 1; })))
      return false;
    IRBuilder<> ir(&root_);
    SmallVector<Value *, 2> vectors;
    for (const SmallVector<Fold, 4> &alike : make_second_range(folds_))
      vectors.push_back(combine(ir, map_to_vector(alike, [&](const Fold &fold) {
                                  return fold.count == widthOf(fold.vector)
                                             ? fold.vector
                                             : ir.CreateShuffleVector(
                                                   fold.vector,
                                                   createSequentialMask(0, fold.count, 0));
                                })));
    if (carried)
      carry(*carried, *loop, vectors, pass);
    else
      root_.replaceAllUsesWith(total(ir, rest_, vectors));
    RecursivelyDeleteTriviallyDeadInstructions(&root_);
    return true;
  }

private:
  bool isLike(const Instruction &step) const { return step.getOpcode() == opcode_; }
  bool isOwn(const Value *term) const {
    const auto *instruction = dyn_cast<Instruction>(term);
    return instruction && term->hasOneUse() && instruction->getParent() == root_.getParent();
  }

  void addLeaf(Value *leaf) {
    Value *inner = isa<TruncInst>(leaf) && isOwn(leaf) ? cast<User>(leaf)->getOperand(0) : leaf;
    const auto *call = dyn_cast<IntrinsicInst>(inner);
    Value *vector = nullptr;
    std::uint64_t lane = 0;
    if (isOwn(inner) && call && call->getIntrinsicID() == getReductionForBinop(opcode_) &&
        isa<FixedVectorType>(call->getArgOperand(0)->getType()))
      addFold({call->getArgOperand(0), widthOf(call->getArgOperand(0))});
    else if (isOwn(inner) && match(inner, m_ExtractElt(m_Value(vector), m_ConstantInt(lane))) &&
             isa<FixedVectorType>(vector->getType()) && lane < widthOf(vector))
      extracts_[vector].emplace_back(lane, leaf);
    else
      rest_.push_back(leaf);
  }

  /// The loop vectorizer folds by halves, of which LLVM makes the last step scalar.
  void addExtracts(Value *vector, SmallVector<std::pair<unsigned, Value *>, 2> lanes) {
    sort(lanes, less_first());
    Fold fold{vector, static_cast<unsigned>(lanes.size())};
    const bool isPrefix =
        isPowerOf2_32(fold.count) && equal(make_first_range(lanes), seq(fold.count));
    while (isPrefix && unfold(fold))
      fold.count *= 2;
    if (isPrefix && fold.count > 1)
      addFold(fold);
    else
      append_range(rest_, make_second_range(lanes));
  }

  bool unfold(Fold &fold) const {
    auto *step = dyn_cast<BinaryOperator>(fold.vector);
    if (!step || !isLike(*step))
      return false;
    for (const unsigned side : {0, 1}) {
      Value *lower = step->getOperand(side);
      if (Value *whole = wholeOf(step->getOperand(1 - side), fold.count, fold.count);
          whole && (whole == lower || whole == wholeOf(lower, 0, fold.count))) {
        fold.vector = whole;
        return true;
      }
    }
    return false;
  }

  void addFold(const Fold &fold) {

    folds_[{fold.vector->getType()->getScalarType(), fold.count}].push_back(fold);
  }

  /// The leaf that holds the root's last value, if the loop needs that for nothing else.
  PHINode *accumulatorIn(const Loop &loop) const {
    const BasicBlock *latch = loop.getLoopLatch();
    if (!latch || latch != loop.getExitingBlock() || !loop.getLoopPredecessor() ||
        !isa<BranchInst>(latch->getTerminator()))
      return nullptr;
    for (PHINode &phi : loop.getHeader()->phis())
      if (phi.getIncomingValueForBlock(latch) == &root_ && phi.hasOneUse() &&
          is_contained(rest_, &phi) && all_of(root_.users(), [&](const User *user) {
            return user == &phi || !loop.contains(cast<Instruction>(user));
          }))
        return &phi;
    return nullptr;
  }

  /// As a balanced tree.
  Value *combine(IRBuilderBase &ir, ArrayRef<Value *> terms) const {
    if (terms.size() == 1)
      return terms.front();
    Value *first = combine(ir, terms.take_front(terms.size() / 2));
    return ir.CreateBinOp(opcode_, first, combine(ir, terms.drop_front(terms.size() / 2)));
  }

  Value *total(IRBuilderBase &ir, ArrayRef<Value *> scalars, ArrayRef<Value *> vectors) const {
    SmallVector<Value *> terms(scalars);
    for (Value *vector : vectors)
      terms.push_back(ir.CreateTrunc(ir.CreateUnaryIntrinsic(getReductionForBinop(opcode_), vector),
                                     root_.getType()));
    return combine(ir, terms);
  }

  void carry(PHINode &scalar, const Loop &loop, MutableArrayRef<Value *> vectors,
             const PassContext &pass) {
    BasicBlock *latch = loop.getLoopLatch();
    BasicBlock *before = loop.getLoopPredecessor();
    IRBuilder<> ir(&root_);
    for (Value *&vector : vectors) {
      PHINode *phi = PHINode::Create(vector->getType(), 2, "", scalar.getIterator());
      vector = ir.CreateBinOp(opcode_, phi, vector);
      Value *start = ConstantExpr::getBinOpIdentity(opcode_, vector->getType());
      for (BasicBlock *from : scalar.blocks())
        phi->addIncoming(from == latch ? vector : start, from);
    }
    erase(rest_, &scalar);
    Value *next = rest_.empty() ? scalar.getIncomingValueForBlock(before)
                                : ir.CreateBinOp(opcode_, &scalar, combine(ir, rest_));
    scalar.setIncomingValueForBlock(latch, next);
    if (root_.use_empty())
      return;
    BasicBlock *after = loop.getExitBlock();
    if (!after->getSinglePredecessor())
      after =
          SplitEdge(latch, after, &pass.get<DominatorTreeAnalysis>(), &pass.get<LoopAnalysis>());
    FoldSingleEntryPHINodes(after);
    ir.SetInsertPoint(after->getFirstInsertionPt());
    root_.replaceAllUsesWith(total(ir, next, vectors));
  }

  BinaryOperator &root_;
  Instruction::BinaryOps opcode_;
  SmallVector<Value *, 8> rest_;
  /// For each vector, its lanes that are leaves.
  MapVector<Value *, SmallVector<std::pair<unsigned, Value *>, 2>> extracts_;
  MapVector<std::pair<Type *, unsigned>, SmallVector<Fold, 4>> folds_;
};

bool isRoot(const Instruction &step) {
  if (!isStep(step) || step.getType()->isIntegerTy(1) || step.use_empty())
    return false;
  const auto *user = cast<Instruction>(*step.user_begin());
  return !step.hasOneUse() || user->getOpcode() != step.getOpcode() ||
         user->getParent() != step.getParent();
}

bool leavesVector(const Instruction &instruction) {
  return instruction.getType()->isIntegerTy() &&
         isa<ExtractElementInst, IntrinsicInst>(instruction) &&
         instruction.getOperand(0)->getType()->isVectorTy();
}

} // namespace

bool foldOnce(const PassContext &pass) {
  bool isChanged = false;
  SetVector<BasicBlock *> blocks(from_range, ReversePostOrderTraversal<Function *>(&pass.function));
  for (size_t next = 0; next < blocks.size(); ++next) {
    BasicBlock *block = blocks[next];
    if (none_of(*block, leavesVector) ||
        !isOpenToPacking(pass.get<LoopAnalysis>().getLoopFor(block)))
      continue;
    SmallVector<WeakVH> roots(make_pointer_range(make_filter_range(*block, isRoot)));
    for (Value *root : roots)
      if (root && Tree(*cast<BinaryOperator>(root)).rewrite(pass)) {
        isChanged = true;
        // A new exit has the fold, which the loop around this one may carry in turn.
        blocks.insert_range(successors(block));
      }
  }
  return isChanged;
}

} // namespace lanewise::vectorize::slp
