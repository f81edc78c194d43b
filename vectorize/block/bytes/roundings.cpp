// Matches the rows of the table that make a lane from one term, and round or saturate it:
//
//     (a * b + 16384) >> 15        pmulhrsw(a, b)
//
// The row computes on unbounded integers, so the source must not wrap, or only its low bits be
// used.
#include "vectorize/block/bytes/terms.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::bytes {

using Kind = Operation::Kind;

/// The two operands with which the row gives the sum, shifted by `excess` less than is wanted. If
/// that is negative a factor makes up for it, and it is changed to the shift that is still to come.
std::optional<Reader::Term> Reader::operandsFor(const CrossLane &row, const Sum &sum, int &excess) {
  Term term = sum.terms.front();
  const int lack = std::max(-excess, 0);
  if (sum.bias << lack != row.bias || (excess > 0 && row.bias != 0))
    return std::nullopt;
  if (row.term != CrossLane::Term::Product) {
    const Term &other = sum.terms.back();
    if (sum.terms.size() != 2 || excess != 0 || term.times != 1 ||
        other.times != (row.term == CrossLane::Term::Sum ? 1 : -1))
      return std::nullopt;
    term.left = {term.whole, boundsOf(term.whole)};
    term.right = {other.whole, boundsOf(other.whole)};
    return orient(term, row) ? std::optional(term) : std::nullopt;
  }
  const Bounds scaled{term.right.bounds.low << lack, term.right.bounds.high << lack};
  if (lack > 0 && scaled.low == scaled.high && scaled.isWithin(Bounds::of(row.right))) {
    term.right = {nullptr, scaled};
  } else if (lack > 0) {
    // A byte is scaled by its place in the word, at no cost.
    const int early = row.bias == 0 && lack <= 8 ? 8 : lack;
    term.left = {
        term.left.value, {term.left.bounds.low << early, term.left.bounds.high << early}, early};
    excess += early;
  }
  return sum.terms.size() == 1 && orient(term, row) ? std::optional(term) : std::nullopt;
}

/// No terms if the value has too many, or they are too large.
Reader::Sum Reader::shortSumOf(Value *value, unsigned shift) {
  Sum sum;
  expand(sum, value, 1, 0);
  Value *rest = nullptr;
  // The rounding of any narrow value is a product with one.
  if (const APInt *bias = nullptr;
      sum.terms.size() > 1 && shift > 1 && match(value, m_Add(m_Value(rest), m_APInt(bias))))
    sum = {{Term{rest, 1, {rest, boundsOf(rest)}, {nullptr, exactly(1)}}}, bias->getSExtValue()};
  if (sum.terms.size() > 2 || !exactly(sum.bias).isWithin(small) ||
      any_of(sum.terms,
             [](const Term &term) { return !term.left.bounds.isWithin(small) || term.rest != 0; }))
    sum.terms.clear();
  std::ranges::sort(sum.terms, std::greater(), &Term::times);
  return sum;
}

/// A sum of two words may saturate on its way to a clamp that would cut it off anyway.
std::optional<ByteMap> Reader::asSaturatedShift(Instruction &clamp, Value *subject, Bounds limits) {
  constexpr CrossLane::Lane word{16, true};
  Value *total = nullptr;
  const APInt *amount = nullptr;
  if (!isOwn(subject) || laneBytesOf(subject) <= 2 ||
      !match(subject, m_OneUse(m_Shr(m_OneUse(m_Value(total)), m_APInt(amount)))) ||
      amount->uge(word.bits) || amount->isZero() || ranges_.fitsSigned(total, word.bits) ||
      (!isa<AShrOperator>(subject) && boundsOf(total).low < 0))
    return std::nullopt;
  const unsigned shift = amount->getZExtValue();
  Sum sum;
  expand(sum, total, 1, 0);
  Value *rest = total;
  const APInt *number = nullptr;
  // Either side may be a sum itself, as long as it fits.
  if (sum.terms.size() != 2 ||
      any_of(sum.terms, [](const Term &term) { return std::abs(term.times) != 1; })) {
    sum = {{},
           match(total, m_Add(m_OneUse(m_Value(rest)), m_APInt(number))) ? number->getSExtValue()
                                                                         : 0};
    if (!number)
      rest = total;
    const auto *both = dyn_cast<BinaryOperator>(rest);
    if (!both || !is_contained({Instruction::Add, Instruction::Sub}, both->getOpcode()))
      return std::nullopt;
    sum.terms = {{both->getOperand(0), 1},
                 {both->getOperand(1), both->getOpcode() == Instruction::Add ? 1 : -1}};
  }
  std::ranges::sort(sum.terms, std::greater(), &Term::times);
  const auto fits = [&](const Term &term) { return ranges_.fitsSigned(term.whole, word.bits); };
  if (sum.terms[0].times != 1 || !all_of(sum.terms, fits) ||
      !exactly(sum.bias).isWithin(Bounds::of(word)) ||
      (word.most() + std::min<std::int64_t>(sum.bias, 0)) >> shift < limits.high ||
      ((word.least() + std::max<std::int64_t>(sum.bias, 0)) >> shift > limits.low &&
       boundsOf(total).low - std::max<std::int64_t>(sum.bias, 0) < word.least()))
    return std::nullopt;
  const auto apply = [&](CrossLane::Term term, unsigned by, const ByteMap &left,
                         const ByteMap &right) {
    return compute(Operation::of(*findCrossLane(target_, term, word, word, word.bits, by)),
                   {left, right});
  };
  const auto constant = [&](std::int64_t value) { return constantLanes(value, 2, widthOf(total)); };
  ByteMap map = apply(sum.terms[1].times == 1 ? CrossLane::Term::Sum : CrossLane::Term::Difference,
                      0, lowBytes(sum.terms[0].whole, 2), lowBytes(sum.terms[1].whole, 2));
  if (sum.bias == 1 << (shift - 1))
    map = apply(CrossLane::Term::Product, 15, map, constant(1 << (15 - shift)));
  else
    map = compute({Kind::Binary, Instruction::AShr, 2,
                   ConstantInt::get(total->getType()->getScalarType(), shift)},
                  {sum.bias == 0 ? map : apply(CrossLane::Term::Sum, 0, map, constant(sum.bias))});
  crosses = true;
  return finish(&clamp, compute(Operation::clamp(2, true, limits, Bounds::of(word)), {map}),
                boundsOf(&clamp).low < 0 ? Upper::Signs : Upper::Zeros);
}

std::optional<ByteMap> Reader::asOneLane(Instruction &value, Value *subject, unsigned shift,
                                         Bounds limits) {
  const unsigned bits = 8 * laneBytesOf(&value);
  const Sum sum =
      subject->hasOneUse() && shift < std::min(bits, 32U) ? shortSumOf(subject, shift) : Sum();
  if (sum.terms.empty())
    return std::nullopt;
  Bounds exact = exactly(sum.bias);
  for (const Term &term : sum.terms)
    exact = plus(exact, term.bounds());
  const bool wraps =
      !exact.isWithin(Bounds::of({std::min(bits, 62U), value.getOpcode() != Instruction::LShr}));
  const auto within = [&](Bounds outer) {
    return Bounds{std::clamp(exact.low >> shift, outer.low, outer.high),
                  std::clamp(exact.high >> shift, outer.low, outer.high)};
  };
  for (const CrossLane &row : crossLaneTable()) {
    const unsigned narrow = row.result.bits;
    const Bounds most = Bounds::of(row.result);
    const bool isWhole = !wraps && within(limits).isWithin(most);
    if (!row.isOn(target_) || row.terms() > 1 || row.term == CrossLane::Term::Pack ||
        narrow > bits || (row.shift == 0) != (shift == 0) ||
        (!isWhole && (row.saturates || demandOf(&value) > std::min(narrow, bits - shift))))
      continue;
    int excess = static_cast<int>(shift) - static_cast<int>(row.shift);
    const std::optional<Term> term = operandsFor(row, sum, excess);
    // Where all fits the row's lanes, plain instructions are as quick, unless a rounding comes
    // free.
    const bool fits = ranges_.fitsUnsigned(subject, narrow) || ranges_.fitsSigned(subject, narrow);
    const bool clampsMore = row.saturates && within(limits) != within(most);
    if (!term ||
        (fits &&
         (row.saturates ? clampsMore : row.bias == 0 || term->left.shift + term->right.shift != 0)))
      continue;
    crosses = true;
    const int size = narrow / 8;
    ByteMap low =
        compute(Operation::of(row), {factorOf(*term, false, size), factorOf(*term, true, size)});
    if (excess > 0)
      low = compute({Kind::Binary, row.result.isSigned ? Instruction::AShr : Instruction::LShr,
                     size, ConstantInt::get(value.getType()->getScalarType(), excess)},
                    {low});
    if (clampsMore)
      low = compute(Operation::clamp(size, row.result.isSigned, limits, within(most)), {low});
    return finish(&value, low, within(limits).low < 0 ? Upper::Signs : Upper::Zeros);
  }
  return std::nullopt;
}

} // namespace lanewise::vectorize::bytes
