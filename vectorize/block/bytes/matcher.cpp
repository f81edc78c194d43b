// Matches integer arithmetic against the table of instructions that cross lanes. A value is spelled
// out as a sum of terms and a bias, and a row takes the terms whose factors fit its lanes:
//
//     3 * (a + b) - c * w        pmaddubsw([a, b], [3, 3]) - c * w
//
// Putting `a` beside `b` is a byte map like any other, and costs nothing if they lie so in memory.
// Sums wrap, so terms may be taken in any order. A row that saturates or shifts is taken only where
// ranges show that its result is the source's.
#include "vectorize/block/bytes/reader.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::bytes {

/// `times * whole`, which is also `left * right`. A factor without a value is its bounds' constant.
struct Reader::Term {
  struct Factor {
    Value *value;
    Bounds bounds;
    /// The factor is the value shifted left so far, which the bounds include.
    int shift = 0;
  };

  Bounds bounds() const {
    const auto [low, high] =
        std::minmax({left.bounds.low * right.bounds.low, left.bounds.low * right.bounds.high,
                     left.bounds.high * right.bounds.low, left.bounds.high * right.bounds.high});
    return {low, high};
  }

  Value *whole;
  std::int64_t times;
  Factor left;
  Factor right;
  /// What `times * whole` has beyond the product.
  std::int64_t rest = 0;
};

struct Reader::Sum {
  SmallVector<Term, 8> terms;
  std::int64_t bias = 0;
};

namespace {

using Kind = Operation::Kind;

/// Products of two numbers within these cannot overflow.
constexpr Bounds small{-(1 << 20), 1 << 20};

Bounds exactly(std::int64_t value) { return {value, value}; }
Bounds plus(Bounds first, Bounds second) {
  return {first.low + second.low, first.high + second.high};
}

} // namespace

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
