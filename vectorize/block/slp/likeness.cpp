#include "vectorize/block/slp/likeness.hpp"

#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::slp {
namespace {

/// Scores, from scalars that need an insert each to those that are in one vector already.
constexpr double unrelated = 1;
constexpr double sameFamily = 1.5;
constexpr double sameOperation = 2;
constexpr double constants = 3;
constexpr double oneShuffle = 4;
constexpr double neighbours = 5;

constexpr unsigned maxLookAhead = 3;

/// Signs cost one instruction for a whole vector, so they do not set lanes apart.
Value *withoutSign(Value *value) {
  return isa<UnaryOperator>(value) ? cast<Instruction>(value)->getOperand(0) : value;
}

/// The one variable operand of an operation that another lane could copy its way through.
Value *subjectOf(Value *value) {
  Value *subject = nullptr;
  return match(value, m_BinOp(m_Value(subject), m_Constant())) ||
                 match(value, m_Neg(m_Value(subject)))
             ? subject
             : nullptr;
}

/// In a butterfly both sides draw on the same scalars. If one side can take each of them once, it
/// is a whole vector and the other side is a shuffle of it:
///
///     [a + b, a - b]   =>   [b, a] +- [a, b]
bool orientButterfly(MutableArrayRef<Likeness::Pair> lanes) {
  SmallPtrSet<Value *, 32> all;
  for (const Likeness::Pair &lane : lanes)
    all.insert_range(std::array{lane.left, lane.right});
  if (all.size() != lanes.size() || any_of(all, IsaPred<Constant>))
    return false;
  SmallPtrSet<Value *, 32> taken;
  for (const Likeness::Pair &lane : lanes)
    if (!lane.commutes)
      taken.insert(lane.right);
  for (Likeness::Pair &lane : lanes)
    if (lane.commutes) {
      if (!taken.contains(lane.left))
        std::swap(lane.left, lane.right);
      taken.insert(lane.right);
    }
  return taken.size() == lanes.size();
}

} // namespace

unsigned familyOf(const Value *value) {
  constexpr unsigned firstIntrinsic = Instruction::OtherOpsEnd;
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return 0;
  if (isa<MinMaxIntrinsic>(value))
    return firstIntrinsic + Intrinsic::smin;
  if (const auto *call = dyn_cast<IntrinsicInst>(value))
    return firstIntrinsic + call->getIntrinsicID();
  switch (instruction->getOpcode()) {
  case Instruction::Sub:
    return match(value, m_Neg(m_Value())) ? Instruction::Mul : Instruction::Add;
  case Instruction::FSub:
    return Instruction::FAdd;
  case Instruction::Shl:
    return Instruction::Mul;
  default:
    return instruction->getOpcode();
  }
}

double Likeness::ofOperations(Instruction &first, Instruction &second, unsigned depth) const {
  if (const Pack *owner = graph_.owners.lookup(&first);
      owner && owner == graph_.owners.lookup(&second))
    return neighbours;
  if (familyOf(&first) != familyOf(&second))
    return 0;
  if (isa<ExtractElementInst>(first))
    return first.getOperand(0) == second.getOperand(0) ? oneShuffle : unrelated;
  if (isLaneAccess(&first) && isLaneAccess(&second)) {
    const Address one = memory_.addressOf(first);
    const Address other = memory_.addressOf(second);
    const std::int64_t lanes = std::abs(one.offset - other.offset) / bytesOf(first);
    if (one.stream != other.stream)
      return unrelated;
    return lanes == 1 ? neighbours : oneShuffle - std::min(0.5, lanes / 32.0);
  }
  const double score = isSameOperation(first, second) ? sameOperation : sameFamily;
  if (depth == 0 || isa<PHINode, LoadInst>(first))
    return score;
  if (Value *subject = subjectOf(&first); subject && subjectOf(&second))
    return score + of(subject, subjectOf(&second), depth - 1);
  const auto ahead = [&](unsigned mine, unsigned theirs) {
    return of(first.getOperand(mine), second.getOperand(theirs), depth - 1);
  };
  if (inputsOf(first).empty() || inputsOf(second).empty())
    return score;
  if (range_size(inputsOf(first)) == 1 || range_size(inputsOf(second)) == 1)
    return score + ahead(0, 0);
  double operands = ahead(0, 0) + ahead(1, 1);
  if (first.isCommutative() || second.isCommutative())
    operands = std::max(operands, ahead(0, 1) + ahead(1, 0));
  return score + operands / 2;
}

double Likeness::of(Value *first, Value *second, unsigned depth) const {
  first = withoutSign(first);
  second = withoutSign(second);
  if (first->getType() != second->getType())
    return 0;
  if (isa<Constant>(first) || isa<Constant>(second))
    return isa<Constant>(first) && isa<Constant>(second) ? constants : 0;
  // A repeated scalar is as good as the best that lies ahead of it.
  if (first == second)
    return oneShuffle + (isa<LoadInst>(first) ? 0 : depth * sameOperation);
  auto *one = dyn_cast<Instruction>(first);
  auto *other = dyn_cast<Instruction>(second);
  if (!one || !other)
    return !one && !other ? unrelated : 0;
  const double score = ofOperations(*one, *other, depth);
  if (score > 0 || depth == 0)
    return score;
  if (Value *subject = subjectOf(first))
    return std::max(0.0, of(subject, second, depth - 1) - unrelated);
  Value *subject = subjectOf(second);
  return subject ? std::max(0.0, of(first, subject, depth - 1) - unrelated) : 0;
}

/// Positive if the lane is better as it is than swapped. It looks further only while in doubt.
double Likeness::preference(const Pair &lane, const Pair &model) const {
  double lead = 0;
  for (unsigned depth = 1; depth <= maxLookAhead && std::abs(lead) < sameOperation; ++depth)
    lead = of(lane.left, model.left, depth) + of(lane.right, model.right, depth) -
           of(lane.left, model.right, depth) - of(lane.right, model.left, depth);
  return lead;
}

void Likeness::orient(MutableArrayRef<Pair> lanes) const {
  if (orientButterfly(lanes))
    return;
  // The lanes that commute first agree among themselves.
  const Pair *first = nullptr;
  const Pair *previous = nullptr;
  for (Pair &lane : lanes) {
    if (!lane.commutes)
      continue;
    double lead = previous ? preference(lane, *previous) : 0;
    if (previous != first && std::abs(lead) < oneShuffle)
      lead += preference(lane, *first);
    if (lead < 0)
      std::swap(lane.left, lane.right);
    previous = &lane;
    first = first ? first : previous;
  }
  // Then they side with most of the others.
  SmallVector<std::pair<Pair *, double>, 8> fixed;
  double total = 0;
  const Pair *model = first ? first : &lanes.front();
  for (Pair &lane : lanes) {
    if (lane.commutes && !isa<Constant>(lane.left) && !isa<Constant>(lane.right))
      model = &lane;
    else if (!lane.commutes)
      total += fixed.emplace_back(&lane, preference(lane, *model)).second;
  }
  const bool flips = first && total < 0;
  for (Pair &lane : lanes)
    if (lane.commutes && flips)
      std::swap(lane.left, lane.right);
  for (const auto &[lane, lead] : fixed)
    lane->isBackward = (flips ? lead : -lead) >= good;
}

} // namespace lanewise::vectorize::slp
