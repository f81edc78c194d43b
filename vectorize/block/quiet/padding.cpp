// A lane that nothing reads is still computed, from whatever the registers hold.
//
//     q = fdiv <2 x float> a, b          q = fdiv fence(a[0, 1, 0, 1]), fence(b[0, 1, 0, 1])
//     s = fmul <2 x float> q, q          s = (fmul q, q)[0, 1]
//
// The lanes that are read keep their operands, and a copy raises only the flags of its original.
// The fences keep LLVM from seeing that the copies are not needed.
#include "vectorize/block/quiet/padding.hpp"

#include "vectorize/block/lanes/signs.hpp"
#include "vectorize/block/lanes/straight_line.hpp"
#include "vectorize/target/float_risks.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

bool isVector(const Value *value) { return isa<FixedVectorType>(value->getType()); }

bool mayRaise(const Instruction &instruction) {
  if (!isVector(&instruction) || riskOf(instruction) == FloatRisk::None)
    return false;
  const Type *lane = instruction.getOperand(0)->getType()->getScalarType();
  return lane->isHalfTy() || lane->isFloatTy() || lane->isDoubleTy();
}

/// Which lanes of each vector have an effect, and are not poison.
class ReadLanes {
public:
  ReadLanes(Function &function, const TargetDescription &target) : target_(target) {
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      for (Instruction &instruction :
           make_filter_range(*block, [](auto &each) { return isVector(&each); }))
        findPoison(instruction);
    pending_.insert_range(make_pointer_range(instructions(function)));
    while (!pending_.empty())
      passOn(*pending_.pop_back_val());
  }

  APInt of(const Value *value) const { return lanes_.lookup_or(value, APInt(widthOf(value), 0)); }

private:
  bool isPoison(Lane lane) const {
    if (isa_and_nonnull<Constant>(lane.value))
      lane = trace(lane);
    return !lane.value || poison_.contains({lane.value, lane.index});
  }

  void findPoison(Instruction &vector) {
    const bool moves = isMove(&vector);
    if (!moves && (!isLanewise(&vector) || isa<SelectInst>(vector)))
      return;
    for (const int index : seq<int>(widthOf(&vector)))
      if (moves ? isPoison(stepBack(vector, index)) : any_of(inputsOf(vector), [&](Value *input) {
            return isVector(input) && isPoison({input, index});
          }))
        poison_.insert({&vector, index});
  }

  void read(Value *value, APInt lanes) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !isVector(value))
      return;
    for (const int index : seq<int>(lanes.getBitWidth()))
      if (lanes[index] && isPoison({value, index}))
        lanes.clearBit(index);
    if (lanes.isSubsetOf(of(value)))
      return;
    const APInt all = of(value) | lanes;
    lanes_[value] = all;
    pending_.insert(instruction);
  }

  /// Nothing if the user may read all lanes of all its operands.
  std::optional<APInt> lanesInCommon(Instruction &user) const {
    if (Constant *mask = nullptr; match(&user, m_Intrinsic<Intrinsic::masked_store>(
                                                   m_Value(), m_Value(), m_Constant(mask))) &&
                                  isVector(mask))
      return possiblyDemandedEltsInMask(mask);
    const bool keepsLanes = isLanewise(&user) || mayRaise(user) || isa<PHINode, FreezeInst>(user) ||
                            match(&user, m_Intrinsic<Intrinsic::arithmetic_fence>());
    return isVector(&user) && (keepsLanes || isOneInstruction(user, target_))
               ? std::optional(of(&user))
               : std::nullopt;
  }

  void passOn(Instruction &user) {
    if (isMove(&user) && !isOneInstruction(user, target_)) {
      const APInt wanted = isVector(&user) ? of(&user) : APInt(1, 1);
      for (const unsigned index : seq(wanted.getBitWidth()))
        if (const Lane lane = wanted[index] ? stepBack(user, index) : Lane{}; lane.isOfVector())
          read(lane.value, APInt::getOneBitSet(widthOf(lane.value), lane.index));
      return;
    }
    const std::optional<APInt> lanes = lanesInCommon(user);
    for (Value *operand : user.operand_values())
      if (isVector(operand))
        read(operand, lanes.value_or(APInt::getAllOnes(widthOf(operand))));
  }

  const TargetDescription &target_;
  DenseMap<const Value *, APInt> lanes_;
  DenseSet<std::pair<const Value *, int>> poison_;
  SetVector<Instruction *> pending_;
};

/// For each lane of a padded operation, the lane that it computes. With just one, it is scalar.
using Pattern = SmallVector<int, 16>;

/// A copy stays in its block if it can, and keeps its parity, by which `addsub` goes.
Pattern patternFor(const APInt &read, unsigned width, unsigned laneBits) {
  if (read.isPowerOf2())
    return {static_cast<int>(read.logBase2())};
  const int block = TargetDescription::lanesInBlock(laneBits);
  Pattern originals;
  copy_if(seq<int>(read.getBitWidth()), std::back_inserter(originals),
          [&](int lane) { return read[lane]; });
  Pattern pattern;
  for (const int lane : seq<int>(width)) {
    const auto remoteness = [&](int other) {
      return std::tuple(other % 2 != lane % 2, other / block != lane / block,
                        std::abs(other - lane));
    };
    pattern.push_back(*std::ranges::min_element(originals, {}, remoteness));
  }
  return pattern;
}

class Padder {
public:
  Padder(Function &function, const TargetDescription &target)
      : function_(function), target_(target), read_(function, target) {}

  void run(Tally &tally) {
    SmallVector<Instruction *, 64> all;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_))
      append_range(all, make_pointer_range(*block));
    for (Instruction *instruction : all)
      if (const Pattern pattern = patternOf(*instruction); !pattern.empty())
        redo(*instruction, pattern);
    while (!openPhis_.empty()) {
      const auto [old, pattern] = openPhis_.pop_back_val();
      auto *phi = cast<PHINode>(padded_.at({old, pattern}));
      for (const auto [value, from] : zip_equal(old->incoming_values(), old->blocks())) {
        const int earlier = phi->getBasicBlockIndex(from);
        phi->addIncoming(earlier >= 0 ? phi->getIncomingValue(earlier)
                                      : padded(value, pattern, *from->getTerminator()),
                         from);
      }
    }
    SmallVector<WeakTrackingVH> unused;
    for (const auto &[old, pattern] : patterns_) {
      tally.count(*old, "padded lanes");
      Value *result = unpadded(*old, pattern);
      old->replaceAllUsesWith(result);
      unused.emplace_back(result);
    }
    append_range(unused, make_first_range(patterns_));
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
  }

private:
  /// Empty if the instruction stays as it is.
  Pattern patternOf(Instruction &instruction) const {
    // A minimum is one instruction only if it chooses among the very values that it compares.
    if (isa<SelectInst>(instruction) && instruction.getType()->isFPOrFPVectorTy())
      if (auto *compare = dyn_cast<FCmpInst>(instruction.getOperand(0));
          compare && isVector(compare) &&
          is_contained(compare->operands(), instruction.getOperand(1)))
        return patterns_.lookup(compare);
    if (!mayRaise(instruction) || widthOf(&instruction) == 1)
      return {};
    const APInt read = read_.of(&instruction);
    const unsigned bits = instruction.getOperand(0)->getType()->getScalarSizeInBits();
    const unsigned width = std::max(bit_ceil(read.getBitWidth()), leastFloatBits(target_) / bits);
    return read.isZero() || read.popcount() == width ? Pattern() : patternFor(read, width, bits);
  }

  Value *padded(Value *value, const Pattern &pattern, Instruction &user) {
    if (!isVector(value))
      return value;
    if (const auto known = padded_.find({value, pattern}); known != padded_.end())
      return known->second;
    // A variable stays padded, or its copies would be made anew on each pass through the loop.
    if (auto *phi = dyn_cast<PHINode>(value);
        phi && pattern.size() > 1 && phi->getType()->isFPOrFPVectorTy() &&
        all_of(phi->blocks(),
               [](const BasicBlock *from) { return isa<BranchInst>(from->getTerminator()); })) {
      openPhis_.emplace_back(phi, pattern);
      return padded_[{value, pattern}] = PHINode::Create(
                 FixedVectorType::get(phi->getType()->getScalarType(), pattern.size()), 0, "",
                 phi->getIterator());
    }
    IRBuilder<> ir(&user);
    bool isShared = false;
    if (isa<Argument>(value)) {
      ir.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      isShared = true;
    } else if (auto *made = dyn_cast<Instruction>(value); made && !made->isTerminator()) {
      const auto place = made->getInsertionPointAfterDef();
      isShared = place.has_value();
      ir.SetInsertPoint(place.value_or(user.getIterator()));
    }
    Value *result = nullptr;
    // A multiply-add takes a negation for free.
    if (auto *negation = dyn_cast<UnaryOperator>(value)) {
      result = ir.CreateFNegFMF(padded(negation->getOperand(0), pattern, *negation), negation);
    } else if (pattern.size() == 1) {
      result = ir.CreateExtractElement(value, pattern.front());
    } else {
      result = ir.CreateShuffleVector(value, pattern);
      const bool isSplat = isa<Constant>(result) && cast<Constant>(result)->getSplatValue();
      if (result->getType()->isFPOrFPVectorTy() && !isSplat)
        result = ir.CreateArithmeticFence(result, result->getType());
    }
    if (isShared)
      padded_[{value, pattern}] = result;
    return result;
  }

  void redo(Instruction &old, const Pattern &pattern) {
    SmallVector<Value *, 3> operands;
    for (Value *operand : inputsOf(old))
      operands.push_back(padded(operand, pattern, old));
    Type *type = old.getType()->getScalarType();
    if (pattern.size() > 1)
      type = FixedVectorType::get(type, pattern.size());
    IRBuilder<> ir(&old);
    Value *copy = nullptr;
    if (const auto *call = dyn_cast<IntrinsicInst>(&old)) {
      copy = ir.CreateIntrinsic(type, call->getIntrinsicID(), operands,
                                isa<FPMathOperator>(old) ? &old : nullptr);
    } else {
      Instruction *clone = old.clone();
      clone->mutateType(type);
      for (const auto [index, operand] : enumerate(operands))
        clone->setOperand(index, operand);
      copy = ir.Insert(clone);
    }
    padded_[{&old, pattern}] = copy;
    patterns_[&old] = pattern;
  }

  Value *unpadded(Instruction &old, const Pattern &pattern) const {
    IRBuilder<> ir(&old);
    Value *copy = padded_.at({&old, pattern});
    if (pattern.size() == 1)
      return ir.CreateInsertElement(old.getType(), copy, pattern.front());
    return widthOf(&old) == pattern.size()
               ? copy
               : ir.CreateShuffleVector(copy, createSequentialMask(0, widthOf(&old), 0));
  }

  Function &function_;
  const TargetDescription &target_;
  ReadLanes read_;
  MapVector<Instruction *, Pattern> patterns_;
  SmallVector<std::pair<PHINode *, Pattern>> openPhis_;
  std::map<std::pair<Value *, Pattern>, Value *> padded_;
};

} // namespace

bool isOneInstruction(Instruction &blend, const TargetDescription &target) {
  const unsigned bits = widthOf(&blend) * blend.getType()->getScalarSizeInBits();
  return !target.neon && isFusedBlend(&blend, target.byteShuffle && bits <= 256, target.avx2) &&
         all_of(blend.operand_values(),
                [](const Value *side) { return isa<Constant>(side) || side->hasOneUse(); });
}

void padUnreadLanes(Function &function, const TargetDescription &target, Tally &tally) {
  if (any_of(instructions(function), mayRaise))
    Padder(function, target).run(tally);
}

} // namespace lanewise::vectorize
