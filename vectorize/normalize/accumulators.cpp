#include "vectorize/normalize/accumulators.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isProductSum(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call && call->getIntrinsicID() == Intrinsic::fmuladd && call->hasAllowReassoc();
}

bool isLike(const Value *value, const Instruction *operation) {
  const auto *other = dyn_cast<Instruction>(value);
  const auto *call = dyn_cast<CallInst>(operation);
  return other && other->isSameOperationAs(operation) && other->isAssociative() &&
         other->isCommutative() &&
         (!call || call->getCalledOperand() == cast<CallInst>(other)->getCalledOperand());
}

/// Follows the accumulators' results through the code after their loop.
class Totals {
public:
  Totals(const SourceLoop &source, const Instruction *operation, unsigned count)
      : source_(source), operation_(operation), all_(maskTrailingOnes<std::uint64_t>(count)) {}

  void follow(Value *value, std::uint64_t parts) { parts_[value] |= parts; }

  /// Spreads the parts until every value that has only some of them has passed them on.
  bool spread() {
    constexpr size_t maxValues = 200;
    for (bool changed = true; changed;) {
      if (parts_.size() > maxValues)
        return false;
      const auto before = to_vector(parts_);
      for (const auto &[value, parts] : before)
        for (User *user : value->users())
          if (parts != all_ && !source_.body.contains(user) && passesOn(user))
            follow(user, parts);
      changed = !equal(before, parts_);
    }
    return all_of(parts_, [&](const auto &entry) { return isSound(entry.first); });
  }

  void dropFlags() const {
    for (const auto &[value, parts] : parts_)
      if (value->getType()->isIntegerTy())
        cast<Instruction>(value)->dropPoisonGeneratingFlags();
  }

private:
  bool passesOn(const User *user) const {
    return isa<PHINode>(user) || isLike(user, operation_) ||
           (isProductSum(user) && operation_->getOpcode() == Instruction::FAdd);
  }

  bool isSound(Value *value) const {
    const std::uint64_t parts = parts_.lookup(value);
    const auto takesIt = [&](User *user) {
      return source_.body.contains(user) ? source_.body.contains(value) : parts_.contains(user);
    };
    if (parts != all_ && !all_of(value->users(), takesIt))
      return false;
    auto *instruction = cast<Instruction>(value);
    if (source_.body.contains(value))
      return true;
    if (isProductSum(value))
      return !parts_.contains(instruction->getOperand(0)) &&
             !parts_.contains(instruction->getOperand(1));
    const auto *phi = dyn_cast<PHINode>(value);
    if (!phi)
      return !(parts_.lookup(instruction->getOperand(0)) &
               parts_.lookup(instruction->getOperand(1)));
    const SmallPtrSet<BasicBlock *, 1> entry{source_.body.preheader};
    return !source_.dominators.dominates(phi->getParent(), source_.body.header()) &&
           all_of(phi->incoming_values(), [&](const Use &use) {
             return parts_.lookup(use) == parts ||
                    !isPotentiallyReachable(source_.body.latch(), phi->getIncomingBlock(use),
                                            &entry);
           });
  }

  const SourceLoop &source_;
  const Instruction *operation_;
  std::uint64_t all_;
  /// A bit for each accumulator that the value includes.
  MapVector<Value *, std::uint64_t> parts_;
};

} // namespace

std::optional<Accumulator> Accumulator::of(const Body &body, PHINode &phi) {
  auto *last = dyn_cast<Instruction>(body.next(phi));
  if (!body.contains(body.next(phi)) || !isLike(last, last) || !phi.hasOneUse() ||
      count_if(last->users(), [&](const User *user) { return body.contains(user); }) != 1)
    return std::nullopt;
  Accumulator found{&phi, last, {}};
  bool includesPhi = false;
  SmallVector<Value *> pending{last};
  while (!pending.empty()) {
    Value *value = pending.pop_back_val();
    if (value == &phi)
      includesPhi = true;
    else if (body.contains(value) && isLike(value, last) && (value == last || value->hasOneUse()))
      pending.append({cast<User>(value)->getOperand(1), cast<User>(value)->getOperand(0)});
    else
      found.terms.push_back(value);
  }
  return includesPhi ? std::optional(found) : std::nullopt;
}

Value *Accumulator::combine(IRBuilderBase &ir, Value *total, Value *term) const {
  Instruction *copy = operation->clone();
  copy->dropPoisonGeneratingAnnotations();
  copy->setOperand(0, total);
  copy->setOperand(1, term);
  return ir.Insert(copy);
}

void separateProducts(const Body &body) {
  for (Instruction *call : body.instructions()) {
    if (!isProductSum(call) || call->use_empty())
      continue;
    IRBuilder<> ir(call);
    Value *product = ir.CreateFMulFMF(call->getOperand(0), call->getOperand(1), call);
    call->replaceAllUsesWith(ir.CreateFAddFMF(call->getOperand(2), product, call));
    call->eraseFromParent();
  }
}

bool pool(const Stretch &stretch, ArrayRef<Accumulator> accumulators) {
  const SourceLoop &source = stretch.source();
  const Instruction *operation = accumulators.front().operation;
  if (accumulators.size() > 64 || source.loop.getExitingBlock() != source.body.latch())
    return false;
  Totals totals(source, operation, accumulators.size());
  for (const auto [index, accumulator] : enumerate(accumulators)) {
    const auto *phi = cast_or_null<PHINode>(stretch.originalOf(accumulator.phi));
    if (!phi ||
        any_of(phi->users(),
               [&](const User *user) {
                 return !source.body.contains(user) && user != accumulator.phi;
               }) ||
        !isLike(accumulator.operation, operation))
      return false;
    totals.follow(source.body.next(*phi), std::uint64_t{1} << index);
  }
  if (!totals.spread())
    return false;
  // A partial sum may now overflow where it did not.
  totals.dropFlags();
  for (Instruction *instruction : source.body.instructions())
    if (isLike(instruction, operation))
      instruction->dropPoisonGeneratingFlags();
  return true;
}

} // namespace lanewise::vectorize
