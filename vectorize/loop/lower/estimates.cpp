// Quotients and square roots under fp=relaxed, without the divider.
//
//     a / sqrt(x)        r = about 1 / sqrt(x);   e = (1 - x r r) / 2;   a * (r + r e + ...)
//     a / x              r = about 1 / x;         e = 1 - x r;           a * (r + r e + ...)
//
// The series has as many terms as the type needs. It is right only if x and its inverse are normal
// numbers, so each step tests that first, on the bits, and uses the divider if any lane fails. That
// takes care of zeros, infinities, subnormal numbers and NaNs, and of their flags.
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/target/instructions.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool mayEstimate(const LoopPlan &source, const Recipe *recipe) {
  const TargetDescription &target = source.analyses.target;
  return source.analyses.options.estimates && target.avx2 && recipe->varying &&
         (recipe->type()->isFloatTy() || recipe->type()->isDoubleTy()) && !source.hasWideLanes &&
         !source.serialCycleOf.contains(recipe);
}

/// The x of sqrt(x) or of a / sqrt(x), or null.
Recipe *radicandOf(const LoopPlan &source, const Recipe *recipe) {
  const Recipe *root = recipe->is(Op::FDiv) ? recipe->operand(1) : recipe;
  return root->is(Intrinsic::sqrt) && mayEstimate(source, root) ? root->operand(0) : nullptr;
}

class Estimator {
public:
  Estimator(Step &step, Recipe *recipe, Recipe *radicand)
      : step_(step), build_(step.build), recipe_(recipe), ofRoot_(radicand),
        divides_(recipe->is(Op::FDiv)), subject_(radicand ? radicand : recipe->operand(1)),
        bits_(recipe->bits()),
        viaFloats_(bits_ == 64 && !step.target.maskRegisters && subject_->varying) {}

  void run() {
    if (step_.width * (viaFloats_ ? 32 : bits_) < TargetDescription::blockBits)
      return;
    const Recipes subjects =
        subject_->varying ? step_.vectors(subject_) : Recipes{step_.uniform(subject_)};
    const Recipes dividends = divides_ ? step_.vectors(recipe_->operand(0)) : Recipes();
    Recipe *fails = isAnyExtreme(subjects);
    const auto estimated = [&](unsigned part) {
      if (!subject_->varying) {
        Recipe *one = oneOf(build_, subject_->type());
        Recipe *inverse = build_.binary(
            Op::FDiv, one, withIdleLanes(build_, build_.invert(fails), subjects.front(), one));
        return product(dividends[part], build_.splat(inverse, step_.width));
      }
      Recipe *value = refined(subjects[part]);
      return divides_ ? times(build_, dividends[part], value, recipe_->details.math) : value;
    };
    const auto exact = [&](unsigned part) {
      Recipe *value =
          subject_->varying ? subjects[part] : build_.splat(subjects.front(), step_.width);
      if (ofRoot_)
        value = build_.intrinsic(Intrinsic::sqrt, {value});
      return divides_ ? build_.binary(Op::FDiv, dividends[part], value) : value;
    };
    const Recipes none(step_.parts, build_.poison(step_.vectorType(recipe_->type())));
    const Recipes usual =
        build_.when(build_.invert(fails), none, [&] { return step_.eachPart(estimated); });
    step_.note(subject_->varying ? "estimate" : "product with inverse", usual.front());
    step_.define(recipe_, build_.rarely(fails, usual, [&] { return step_.eachPart(exact); }));
  }

private:
  /// Looks at the words that hold the exponents, so that all parts share one comparison.
  Recipe *isAnyExtreme(ArrayRef<Recipe *> values) {
    const unsigned fraction = bits_ == 64 ? 20 : 23;
    const unsigned bias = bits_ == 64 ? 1023 : 127;
    const unsigned reach = (viaFloats_ ? 127 : bias) - 2;
    // The sign of a divisor does not matter, and is shifted out.
    const unsigned shift = fraction + !ofRoot_;
    const std::int64_t lowest = std::int64_t{bias - reach} << shift;
    const std::int64_t span = std::int64_t{2} * reach << shift;
    const unsigned words = values.front()->width() * bits_ / 32;
    const auto inUpperWords = [&](std::int64_t upper, std::int64_t lower) {
      return build_.integers(32, words,
                             [&](int word) { return bits_ == 32 || word % 2 ? upper : lower; });
    };
    Recipe *furthest = nullptr;
    for (Recipe *value : values) {
      Recipe *bits = build_.relane(build_.freeze(value), 32);
      Recipe *distance =
          build_.sub(ofRoot_ ? bits : build_.add(bits, bits), inUpperWords(lowest, 0));
      furthest = furthest ? combine(build_, Combiner::UMax, furthest, distance) : distance;
    }
    return build_.any(build_.compare(CmpInst::ICMP_UGT, furthest, inUpperWords(span, -1)));
  }

  Recipe *number(const Recipe *like, double value) {
    return build_.plan().liveIn(ConstantFP::get(like->type(), value));
  }
  Recipe *product(Recipe *left, Recipe *right) {
    return build_.binary(Op::FMul, left, right, recipe_->details.math);
  }
  Recipe *fused(Recipe *left, Recipe *right, Recipe *addend) {
    return build_.intrinsic(Intrinsic::fma, {left, right, addend});
  }

  Recipe *roughInverse(Recipe *x) {
    Recipe *source =
        viaFloats_ ? build_.cast(Op::FPTrunc, x, Type::getFloatTy(build_.plan().context())) : x;
    Recipes pieces = native::registersOf(build_, step_.target, source);
    for (Recipe *&piece : pieces)
      piece = native::estimateInverse(build_, step_.target, piece, ofRoot_);
    return build_.cast(Op::FPExt, build_.concat(pieces), recipe_->type());
  }

  /// The inverse of x or of its root; or the root itself, if nothing is divided.
  Recipe *refined(Recipe *x) {
    constexpr std::array rootSeries{1.0, 1.5, 2.5, 4.375};
    Recipe *rough = roughInverse(x);
    Recipe *root = ofRoot_ ? product(x, rough) : nullptr;
    Recipe *error = nullptr;
    if (ofRoot_) {
      // Halving by the exponent leaves the multipliers to the rest.
      const std::int64_t unit = std::int64_t{1} << (bits_ == 64 ? 52 : 23);
      Recipe *half = build_.bitCast(build_.add(build_.relane(rough, bits_), -unit), x->type());
      error = fused(build_.negate(root), half, number(x, 0.5));
    } else {
      error = fused(build_.negate(x), rough, number(x, 1));
    }
    const unsigned terms =
        divideCeil(recipe_->type()->getFPMantissaWidth(), native::estimateBits(step_.target)) - 1;
    const auto coefficient = [&](unsigned term) {
      return number(x, ofRoot_ ? rootSeries[term] : 1);
    };
    Recipe *series = coefficient(terms - 1);
    for (unsigned term = terms - 1; term-- > 0;)
      series = fused(series, error, coefficient(term));
    Recipe *start = divides_ ? rough : root;
    return fused(start, terms > 1 ? product(series, error) : error, start);
  }

  Step &step_;
  Builder &build_;
  Recipe *recipe_;
  bool ofRoot_;
  bool divides_;
  /// The divisor, or what is under the root.
  Recipe *subject_;
  unsigned bits_;
  bool viaFloats_;
};

/// An index or a count would be off by one wherever the exact result is a whole number.
bool isMadeWhole(const Recipe *recipe) {
  return any_of(recipe->users(), [](const Recipe *user) {
    return user->is(Op::FPToSI) || user->is(Op::FPToUI) || user->is(Intrinsic::floor) ||
           user->is(Intrinsic::ceil) || user->is(Intrinsic::trunc);
  });
}

bool isQuotient(const LoopPlan &source, const Recipe *recipe) {
  return recipe->is(Op::FDiv) && mayEstimate(source, recipe) && !recipe->operand(1)->constant();
}

} // namespace

bool hasRootsToEstimate(const LoopPlan &source) {
  return source.breaks().empty() && any_of(recipesIn(source.body), [&](const Recipe *recipe) {
           return radicandOf(source, recipe);
         });
}

bool hasQuotientsToEstimate(const LoopPlan &source) {
  return source.breaks().empty() && any_of(recipesIn(source.body), [&](const Recipe *recipe) {
           return isQuotient(source, recipe) && !radicandOf(source, recipe);
         });
}

void lowerEstimate(Step &step, Recipe *recipe) {
  if ((!step.estimatesRoots && !step.estimatesQuotients) || step.active(0) ||
      !mayEstimate(step.source, recipe) || isMadeWhole(recipe) ||
      step.quiet->hasOwnCondition(recipe))
    return;
  Recipe *radicand = radicandOf(step.source, recipe);
  if (radicand ? step.estimatesRoots : step.estimatesQuotients && isQuotient(step.source, recipe))
    Estimator(step, recipe, radicand).run();
}

} // namespace lanewise::vectorize
