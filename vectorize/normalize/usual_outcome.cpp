#include "vectorize/normalize/usual_outcome.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// A border is at most this wide.
constexpr unsigned margin = 16;

/// The value without casts and small constant terms.
Value *stemOf(Value *value) {
  Value *inner = nullptr;
  const APInt *term = nullptr;
  while (match(value, m_CombineOr(m_ZExtOrSExt(m_Value(inner)), m_Trunc(m_Value(inner)))) ||
         (match(value, m_Add(m_Value(inner), m_APInt(term))) && term->abs().ule(margin)))
    value = inner;
  return value;
}

bool areClose(Value *first, Value *second) {
  const auto *a = dyn_cast<ConstantInt>(first);
  const auto *b = dyn_cast<ConstantInt>(second);
  if (a && b)
    return (a->getValue().sextOrTrunc(64) - b->getValue().sextOrTrunc(64)).abs().ule(margin);
  return stemOf(first) == stemOf(second);
}

bool isCloseToStart(const Body &body, Value *counter, Value *bound) {
  auto *phi = dyn_cast<PHINode>(stemOf(counter));
  if (!phi || phi->getParent() != body.header())
    return false;
  // A copy of a loop starts from the phi of the original.
  Value *start = phi->getIncomingValueForBlock(body.preheader);
  const auto *original = dyn_cast<PHINode>(start);
  return original &&
         any_of(original->incoming_values(), [&](Value *start) { return areClose(bound, start); });
}

} // namespace

std::optional<bool> outcomeToStay(const Body &body, Value *test) {
  for (User *user : test->users()) {
    if (!body.contains(user))
      continue;
    if (const auto *branch = dyn_cast<BranchInst>(user)) {
      const bool staysIfTrue = is_contained(body.blocks, branch->getSuccessor(0));
      if (staysIfTrue != is_contained(body.blocks, branch->getSuccessor(1)))
        return staysIfTrue;
    } else if (user->hasOneUse() && match(user, m_LogicalOp())) {
      const bool isBoth = match(user, m_LogicalAnd());
      if (outcomeToStay(body, user) == isBoth)
        return isBoth;
    }
  }
  return std::nullopt;
}

bool isCloseToEnd(const Body &body, Value *bound) {
  return any_of(body.instructions(), [&](Instruction *test) {
    return isa<ICmpInst>(test) && outcomeToStay(body, test) &&
           any_of(test->operands(), [&](Value *end) { return areClose(bound, end); });
  });
}

std::optional<bool> usualOutcome(const Body &body, ICmpInst &test, std::int64_t gain) {
  if (const auto outcome = outcomeToStay(body, &test))
    return outcome;
  if (gain == 0)
    return std::nullopt;
  CmpInst::Predicate predicate = test.getPredicate();
  if (test.isEquality())
    return predicate == CmpInst::ICMP_NE;
  // An index is seldom clamped or reset.
  for (User *user : test.users())
    if (auto *choice = dyn_cast<SelectInst>(user);
        choice && choice->getType()->isIntOrPtrTy() && !choice->getType()->isIntegerTy(1) &&
        body.contains(choice->getTrueValue()) != body.contains(choice->getFalseValue()) &&
        body.feedsAddress(choice))
      return body.contains(choice->getTrueValue());

  Value *counter = test.getOperand(0);
  Value *bound = test.getOperand(1);
  if (!body.contains(counter)) {
    std::swap(counter, bound);
    predicate = CmpInst::getSwappedPredicate(predicate);
    gain = -gain;
  }
  const bool whenAbove = ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate);
  if (areClose(bound, Constant::getNullValue(bound->getType())))
    return whenAbove;
  if (body.contains(bound))
    return std::nullopt;
  if (isCloseToEnd(body, bound))
    return whenAbove == (gain < 0);
  if (isCloseToStart(body, counter, bound))
    return whenAbove == (gain > 0);
  return std::nullopt;
}

} // namespace lanewise::vectorize
