// Matches integer arithmetic against the table of instructions that cross lanes. A value is spelled
// out as a sum of terms and a bias, and a row takes the terms whose factors fit its lanes:
//
//     3 * (a + b) - c * w        pmaddubsw([a, b], [3, 3]) - c * w
//
// Putting `a` beside `b` is a byte map like any other, and costs nothing if they lie so in memory.
// Sums wrap, so terms may be taken in any order. A row that saturates or shifts is taken only where
// ranges show that its result is the source's.
#include "vectorize/block/bytes/terms.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::bytes {

using Kind = Operation::Kind;

Bounds Reader::boundsOf(const Value *value) {
  const ConstantRange range = ranges_.of(value);
  return {range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue()};
}

void Reader::expand(Sum &sum, Value *value, std::int64_t times, unsigned depth) {
  constexpr size_t maxTerms = 256;
  Value *left = nullptr;
  Value *right = nullptr;
  const APInt *number = nullptr;
  const auto scalesBy = [&](std::int64_t factor) {
    return exactly(factor).isWithin(small) && exactly(times * factor).isWithin(small);
  };
  if (match(value, m_APInt(number)) && number->isSignedIntN(32)) {
    sum.bias += times * number->getSExtValue();
    return;
  }
  const bool opens =
      isOwn(value) && (depth == 0 || value->hasOneUse()) && sum.terms.size() + depth < maxTerms;
  const bool subtracts = opens && match(value, m_Sub(m_Value(left), m_Value(right)));
  if (subtracts || (opens && match(value, m_AddLike(m_Value(left), m_Value(right))))) {
    expand(sum, left, times, depth + 1);
    expand(sum, right, subtracts ? -times : times, depth + 1);
    return;
  }
  std::optional<std::int64_t> factor;
  if (opens && match(value, m_Mul(m_Value(left), m_APInt(number))))
    factor = number->getSExtValue();
  else if (opens && match(value, m_Shl(m_Value(left), m_APInt(number))) && number->ult(16))
    factor = 1 << number->getZExtValue();
  if (factor && scalesBy(*factor)) {
    expand(sum, left, times * *factor, depth + 1);
    return;
  }
  const std::optional<Term> product = opens ? asProduct(value, times) : std::nullopt;
  sum.terms.push_back(
      product.value_or(Term{value, times, {value, boundsOf(value)}, {nullptr, exactly(times)}}));
}

/// A product that was made narrow counts too, with a constant added or not, unless it wraps.
std::optional<Reader::Term> Reader::asProduct(Value *value, std::int64_t times) {
  Value *product = value;
  Value *left = nullptr;
  Value *right = nullptr;
  const APInt *number = nullptr;
  std::int64_t rest = 0;
  if (match(value, m_ZExtOrSExt(m_OneUse(m_Value(product)))) && isOwn(product) &&
      match(product, m_Add(m_OneUse(m_Value(left)), m_APInt(number)))) {
    product = left;
    rest = number->getSExtValue();
  }
  if (!isOwn(product) || !match(product, m_Mul(m_Value(left), m_Value(right))) ||
      (times != 1 && !match(right, m_APInt(number))))
    return std::nullopt;
  Term term{value, times, {left, boundsOf(left)}, {right, boundsOf(right)}, times * rest};
  const CrossLane::Lane lane{product->getType()->getScalarSizeInBits(), isa<SExtInst>(value)};
  if (!term.left.bounds.isWithin(small) || !term.right.bounds.isWithin(small) ||
      (product != value && !plus(term.bounds(), exactly(rest)).isWithin(Bounds::of(lane))))
    return std::nullopt;
  if (times != 1)
    term.right = {nullptr, exactly(times * term.right.bounds.low)};
  return term;
}

ByteMap Reader::factorOf(const Term &term, bool isRight, int size) {
  const Term::Factor &factor = isRight ? term.right : term.left;
  if (factor.shift == 8) {
    ByteMap map = widen(lowBytes(factor.value, 1), 1, size, Upper::Zeros);
    std::ranges::rotate(map, map.end() - 1);
    return map;
  }
  if (factor.shift != 0)
    return compute({Kind::Binary, Instruction::Shl, size,
                    ConstantInt::get(factor.value->getType()->getScalarType(), factor.shift)},
                   {lowBytes(factor.value, size)});
  return factor.value ? lowBytes(factor.value, size)
                      : constantLanes(factor.bounds.low, size, widthOf(term.whole));
}

/// Puts the factors on the sides of the row that they fit. False if there is no such way.
bool Reader::orient(Term &term, const CrossLane &row) {
  const auto fits = [&](const Term::Factor &factor, CrossLane::Lane lane) {
    return factor.bounds.isWithin(Bounds::of(lane)) &&
           (!factor.value || std::cmp_greater_equal(8 * laneBytesOf(factor.value), lane.bits));
  };
  if (fits(term.left, row.left) && fits(term.right, row.right))
    return true;
  if (!fits(term.right, row.left) || !fits(term.left, row.right))
    return false;
  std::swap(term.left, term.right);
  return true;
}

/// Takes as many terms out of the sum, from `first` on, as one instruction adds. None if too few
/// fit.
SmallVector<Reader::Term, 4> Reader::takeTerms(Sum &sum, size_t first, const CrossLane &row) {
  SmallVector<Term, 4> terms;
  SmallVector<size_t, 4> places;
  Bounds reach = exactly(0);
  for (size_t next = first; next < sum.terms.size() && terms.size() < row.terms(); ++next)
    if (Term term = sum.terms[next];
        orient(term, row) &&
        (!row.saturates || plus(reach, term.bounds()).isWithin(Bounds::of(row.result)))) {
      reach = plus(reach, term.bounds());
      terms.push_back(term);
      places.push_back(next);
    }
  // Over half of the row must be used, or just half if that spares an extension.
  const auto sparesExtension = [](const Term &term) {
    const auto isExtended = [](const Term::Factor &factor) {
      return isa_and_nonnull<SExtInst>(factor.value);
    };
    const bool isSplit = term.left.value != term.whole && term.right.value != term.whole;
    return isSplit ? isa<CastInst>(term.whole) || isExtended(term.left) || isExtended(term.right)
                   : term.times != 1 && term.times != -1 && isa<SExtInst>(term.whole);
  };
  const bool isAlone =
      row.terms() == 2 && !row.saturates && terms.size() == 1 && sparesExtension(terms[0]);
  if (2 * terms.size() <= row.terms() && !isAlone)
    return {};
  for (const size_t place : reverse(places)) {
    sum.bias += sum.terms[place].rest;
    sum.terms.erase(&sum.terms[place]);
  }
  // The other half then adds the bias.
  if (isAlone && sum.bias != 0 && exactly(sum.bias).isWithin(Bounds::of(row.right)))
    terms.push_back(
        {terms[0].whole, 1, {nullptr, exactly(1)}, {nullptr, exactly(std::exchange(sum.bias, 0))}});
  return terms;
}

/// Adds the terms to `total`, which may be empty.
ByteMap Reader::sumUp(const CrossLane &row, ArrayRef<Term> terms, ByteMap total) {
  const int each = row.left.bits / 8;
  const int size = row.result.bits / 8;
  const int width = widthOf(terms.front().whole);
  SmallVector<ByteMap, 2> operands{ByteMap(width * size), constantLanes(0, size, width)};
  for (const auto [place, term] : enumerate(terms))
    for (const bool isRight : {false, true})
      for (const auto [position, byte] : enumerate(factorOf(term, isRight, each)))
        operands[isRight][position / each * size + place * each + position % each] = byte;
  crosses = met.sums = true;
  if (row.accumulates)
    operands.insert(operands.begin(),
                    total.empty() ? constantLanes(0, size, width) : std::exchange(total, {}));
  const ByteMap sum = compute(Operation::of(row), std::move(operands));
  return total.empty() ? sum : compute({Kind::Binary, Instruction::Add, size}, {total, sum});
}

std::optional<ByteMap> Reader::asSumOfProducts(Instruction &root, int size) {
  const std::optional<Upper> upper = upperOf(&root, size);
  Sum sum;
  if (reading_.sums && upper && (size == 2 || size == 4))
    expand(sum, &root, 1, 0);
  if (sum.terms.empty() || sum.terms.front().left.value == &root)
    return std::nullopt;
  // Factors that lie side by side are to meet.
  const auto placeOf = [&](const Term &term) {
    Byte first;
    for (Value *factor : {term.right.value, term.left.value})
      if (const Byte byte = factor ? lowBytes(factor, 1).front() : Byte();
          byte.hasSource() && formula.sources[byte.source].kind != Source::Kind::Scalar)
        first = byte;
    return first;
  };
  std::multimap<Byte, Term> ordered;
  for (const Term &term : sum.terms)
    ordered.emplace(placeOf(term), term);
  copy(make_second_range(ordered), sum.terms.begin());
  ByteMap total;
  for (const CrossLane &row : crossLaneTable()) {
    if (!row.isOn(target_) || row.term != CrossLane::Term::Product || row.terms() == 1 ||
        std::cmp_not_equal(row.result.bits, 8 * size))
      continue;
    for (size_t first = 0; first < sum.terms.size();)
      if (const auto terms = takeTerms(sum, first, row); terms.empty())
        ++first;
      else
        total = sumUp(row, terms, std::move(total));
  }
  if (total.empty())
    return std::nullopt;
  const int width = widthOf(&root);
  for (const Term &term : sum.terms) {
    ByteMap value = lowBytes(term.whole, size);
    if (std::abs(term.times) != 1)
      value = compute({Kind::Binary, Instruction::Mul, size},
                      {value, constantLanes(term.times, size, width)});
    total = compute({Kind::Binary, term.times == -1 ? Instruction::Sub : Instruction::Add, size},
                    {total, value});
  }
  if (sum.bias != 0)
    total = compute({Kind::Binary, Instruction::Add, size},
                    {total, constantLanes(sum.bias, size, width)});
  return finish(&root, total, *upper);
}

} // namespace lanewise::vectorize::bytes
