// Integer sums that need not widen every term to the size of the total.
//
//     bytes, and their absolute differences     psadbw adds eight at a time into 64 bits
//     products of 8- or 16-bit values           vpdpbusd or pmaddwd add four or two into 32 bits
//     other small terms of a 64-bit total       32-bit lanes
//     any terms of a 128-bit total              64-bit lanes, and their top bits for the carries
//
// NEON has the like of each. None of them saturates. A total of at most 32 bits may wrap in its
// lanes, as it does in the source; for a wider one, a run ends before the lanes could overflow.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/wide_integers.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/ranges.hpp"
#include "vectorize/target/instructions.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The largest magnitude of a term, if sums of thousands of them fit in 32 bits.
std::optional<std::uint64_t> smallMagnitude(const Recipe *term) {
  constexpr unsigned maxBits = 20;
  const unsigned bits = Ranges().of(term).getMinSignedBits();
  return bits <= maxBits ? std::optional(std::uint64_t{1} << (bits - 1)) : std::nullopt;
}

/// Two values whose product as signed integers is the term, at least in the bits of the total.
std::optional<std::pair<Recipe *, Recipe *>> factorsOf(Recipe *term, Ranges &ranges) {
  Recipe *product = term->isExtension() ? term->operand(0) : term;
  if (!product->is(Op::Mul) || !ranges.fits(product->operand(0), 16, true) ||
      !ranges.fits(product->operand(1), 16, true))
    return std::nullopt;
  const auto wide = [&](const Recipe *factor) {
    const ConstantRange range = ranges.of(factor).sextOrTrunc(64);
    return product->operand(0) == product->operand(1) ? range.abs() : range;
  };
  const ConstantRange exact = wide(product->operand(0)).smul_fast(wide(product->operand(1)));
  const bool survives = term->is(Op::ZExt)
                            ? exact.isAllNonNegative() && exact.getActiveBits() <= product->bits()
                            : product == term || exact.getMinSignedBits() <= product->bits();
  return survives ? std::optional(std::pair(product->operand(0), product->operand(1)))
                  : std::nullopt;
}

/// The two sides of max(a, b) - min(a, b) on unsigned bytes.
std::optional<std::pair<Recipe *, Recipe *>> sidesOfDifference(Recipe *term) {
  if (!term->is(Op::Sub) || term->bits() != 8 || !term->operand(0)->is(Intrinsic::umax) ||
      !term->operand(1)->is(Intrinsic::umin) ||
      term->operand(0)->operands() != term->operand(1)->operands())
    return std::nullopt;
  return std::pair(term->operand(0)->operand(0), term->operand(0)->operand(1));
}

class NarrowSum {
public:
  NarrowSum(Step &step, Recipe *scan)
      : step_(step), build_(step.build), scan_(scan), term_(scan->operand(1)) {}

  bool run() {
    const bool fitsLanes = scan_->bits() <= 32 || smallMagnitude(term_);
    const auto factors =
        fitsLanes && scan_->bits() >= 32 ? factorsOf(term_, ranges_) : std::nullopt;
    if (term_->is(Op::ZExt) && term_->operand(0)->bits() == 8 && fillsBlock(8))
      sumBytes();
    else if (factors && fillsBlock(16))
      sumProducts(factors->first, factors->second);
    else if (term_->isExtension() && scan_->bits() >= 32 && ranges_.fits(term_, 16, true) &&
             fillsBlock(16))
      sumProducts(term_, nullptr);
    else if (scan_->bits() > 32 && fitsLanes && term_->isExtension())
      sumInLanes();
    else
      return scan_->bits() == 128 && sumWithCarries();
    step_.finishWith(scan_, [&step = step_, &build = build_, scan = scan_, phis = phis_] {
      return build.add(step.initial(scan),
                       build.resize(reduceLanes(build, step.after(phis), Combiner::Add),
                                    scan->bits(), /*isSigned=*/true));
    });
    return true;
  }

private:
  bool fillsBlock(unsigned bits) const {
    return step_.width * bits >= TargetDescription::blockBits;
  }

  /// `value` in lanes of `bits`, and zero in lanes that add no term.
  Recipe *lanesOf(Recipe *value, unsigned part, unsigned bits, bool isMasked = true) {
    Recipe *vector = value ? build_.resize(step_.vector(value, part), bits, /*isSigned=*/true)
                           : build_.integer(build_.vectorType(bits, step_.width), 1);
    return build_.select(isMasked ? step_.active(part, scan_->mask()) : nullptr, vector,
                         build_.zero(vector->type()));
  }

  /// Carries one accumulator for each register of the two operands.
  void accumulate(Recipe *first, Recipe *second, unsigned bits, std::string_view technique,
                  function_ref<Recipe *(Recipe *, Recipe *, Recipe *)> add) {
    for (auto [left, right] : zip_equal(native::registersOf(build_, step_.target, first),
                                        native::registersOf(build_, step_.target, second))) {
      Recipe *phi =
          step_.carry(build_.zero(build_.vectorType(bits, left->bits() * left->width() / bits)));
      phi->addOperand(add(phi, left, right));
      phis_.push_back(phi);
      step_.note(technique, phi);
    }
  }

  void sumBytes() {
    const auto sides = sidesOfDifference(term_->operand(0));
    for (unsigned part = 0; part < step_.parts; ++part) {
      Recipe *first = lanesOf(sides ? sides->first : term_, part, 8);
      accumulate(first, sides ? lanesOf(sides->second, part, 8) : build_.zero(first->type()), 64,
                 sides ? "sum of absolute differences" : "byte sum",
                 [&](Recipe *sum, Recipe *left, Recipe *right) {
                   return build_.add(sum,
                                     native::sumDifferences(build_, step_.target, left, right));
                 });
    }
  }

  /// A null `second` is one.
  void sumProducts(Recipe *first, Recipe *second) {
    const auto fits = [&](const Recipe *factor, bool isSigned) {
      return !factor || ranges_.fits(factor, 8, isSigned);
    };
    if (!fits(first, false) || !fits(second, true))
      std::swap(first, second);
    constexpr std::array<std::pair<bool, bool>, 3> forms{
        {{false, true}, {false, false}, {true, true}}};
    const auto *signs = find_if(forms, [&](const auto &form) {
      return step_.target.dotsBytes(form.first, form.second) && fits(first, form.first) &&
             fits(second, form.second);
    });
    const bool usesBytes = signs != forms.end() && fillsBlock(8);
    const unsigned bits = usesBytes ? 8 : 16;
    for (unsigned part = 0; part < step_.parts; ++part)
      accumulate(lanesOf(first, part, bits), lanesOf(second, part, bits, /*isMasked=*/false), 32,
                 first && second ? "dot product" : "narrow sum",
                 [&](Recipe *sum, Recipe *left, Recipe *right) {
                   return usesBytes ? native::dotBytes(build_, step_.target, sum,
                                                       {left, signs->first}, {right, signs->second})
                                    : build_.add(
                                          sum, native::dotWords(build_, step_.target, left, right));
                 });
  }

  void sumInLanes() {
    for (unsigned part = 0; part < step_.parts; ++part) {
      Recipe *terms = lanesOf(term_, part, 32);
      accumulate(terms, terms, 32, "narrow sum",
                 [&](Recipe *sum, Recipe *term, Recipe *) { return build_.add(sum, term); });
    }
  }

  /// The top 16 bits of the terms are summed apart. The sum of the other 48 cannot wrap within a
  /// run, so it is what remains of the wrapped sum of all 64.
  bool sumWithCarries() {
    const bool isExtended = term_->isExtension() && term_->operand(0)->bits() <= 64;
    const auto halves = isExtended ? Halves{term_->operand(0), nullptr} : halvesOfTerm(term_);
    if (!halves)
      return false;
    const bool isSigned = term_->is(Op::SExt);
    const auto sumOf = [&](Recipe *value, bool ofTops) {
      return step_.eachPart([&](unsigned part) {
        Recipe *terms = build_.resize(step_.vector(value, part), 64, isSigned);
        terms = build_.select(step_.active(part, scan_->mask()), terms, build_.zero(terms->type()));
        if (ofTops)
          terms = build_.binary(isSigned ? Op::AShr : Op::LShr, build_.relane(terms, 32), 16);
        Recipe *phi = step_.carry(build_.zero(terms->type()));
        phi->addOperand(build_.add(phi, terms));
        return phi;
      });
    };
    const Recipes lows = sumOf(halves->low, false);
    const Recipes tops = sumOf(halves->low, true);
    const Recipes highs = halves->high ? sumOf(halves->high, false) : Recipes();
    step_.note("wide sum", lows.front());
    step_.finishWith(scan_, [=, &step = step_, &build = build_, scan = scan_] {
      const auto total = [&](ArrayRef<Recipe *> phis) {
        return reduceLanes(build, step.after(phis), Combiner::Add);
      };
      Recipes topLanes = step.after(tops);
      for (Recipe *&vector : topLanes)
        vector = build.binary(Op::And, build.relane(vector, 64), ~std::int64_t{UINT32_MAX});
      Recipe *top = build.binary(Op::AShr, reduceLanes(build, topLanes, Combiner::Add), 32);
      Recipe *rest = build.sub(total(lows), build.binary(Op::Shl, top, 48));
      Recipe *sum = build.add(build.binary(Op::Shl, build.resize(top, 128, /*isSigned=*/true), 48),
                              build.resize(rest, 128));
      if (!highs.empty())
        sum = build.add(sum, build.binary(Op::Shl, build.resize(total(highs), 128), 64));
      return build.add(step.initial(scan), sum);
    });
    return true;
  }

  Step &step_;
  Builder &build_;
  Recipe *scan_;
  Recipe *term_;
  Ranges ranges_;
  Recipes phis_;
};

} // namespace

bool lowerNarrowSum(Step &step, Recipe *scan) {
  return scan->combiner() == Combiner::Add && NarrowSum(step, scan).run();
}

std::optional<unsigned> narrowSumLimit(const Recipe *scan) {
  Recipe *term = scan->operand(1);
  const bool isWideSum = scan->combiner() == Combiner::Add && scan->bits() > 32;
  auto magnitude = isWideSum ? smallMagnitude(term) : std::nullopt;
  if (isWideSum && scan->bits() == 128)
    magnitude = std::max<std::uint64_t>(magnitude.value_or(0), 1 << 16);
  return magnitude ? std::optional<unsigned>((std::uint64_t{1} << 30) / *magnitude) : std::nullopt;
}

} // namespace lanewise::vectorize
