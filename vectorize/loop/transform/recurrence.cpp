// Evaluates a cycle within one associative operator.
#include "vectorize/loop/transform/recurrence.hpp"

#include "vectorize/loop/transform/composition.hpp"
#include "vectorize/loop/transform/evaluation.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/masks.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Where `applies` is false the value is the phi. Elsewhere it is the phi combined with `term`, or
/// where `keeps` is false, `term` alone.
struct Update {
  Recipe *applies;
  Recipe *keeps;
  /// Null if it never applies.
  Recipe *term;
};

class OneOperator final : public Evaluation<Update> {
public:
  using Evaluation::Evaluation;

  std::optional<Recurrence> run(Recipe *next) {
    const auto update = effectOf(next);
    if (!update || !update->term)
      return std::nullopt;
    if (!combiner_)
      return Recurrence{Combiner::Replace, update->term, build.boolean(true), update->applies, {}};
    const bool restarts = !update->keeps->isAllOnes();
    const bool selectsFloats =
        phi->type()->isFloatingPointTy() && (winningPredicate(*combiner_) || needsNumberAtStart_);
    if (restarts && (phi->type()->isPointerTy() || selectsFloats))
      return std::nullopt;
    if (!phi->type()->isFloatingPointTy() || selectsFloats) {
      math = {};
      math.setNoSignedZeros(selectsFloats && !keepsZeroSigns_);
    }
    return Recurrence{*combiner_, update->term,  update->keeps,      update->applies,
                      math,       needsNumbers_, needsNumberAtStart_};
  }

protected:
  std::optional<Update> evaluate(Recipe *recipe) override {
    if (recipe == phi)
      return Update{build.boolean(false), build.boolean(true), nullptr};
    if (!isOnCycle(recipe))
      return Update{build.boolean(true), build.boolean(false), recipe};
    if (recipe->is(Op::Select))
      return evaluateSelect(recipe);
    const auto operands = recipe->operands();
    const auto onCycle = [&](const Recipe *operand) { return isOnCycle(operand); };
    if (count_if(operands, onCycle) != 1 || operands.size() < 2)
      return std::nullopt;
    const bool isFirst = isOnCycle(operands[0]);
    Recipe *carried = *find_if(operands, onCycle);
    Recipe *other = operands[isFirst ? 1 : 0];

    if (recipe->is(Op::Offset) && isFirst)
      return apply(carried, Combiner::Add, build.mul(other, recipe->details.scale));
    if (recipe->is(Intrinsic::minnum) || recipe->is(Intrinsic::maxnum)) {
      // On a tie these give their first operand, and they drop a NaN on either side.
      needsNumberAtStart_ = true;
      keepsZeroSigns_ |= !recipe->details.math.noSignedZeros();
      const auto strict = recipe->is(Intrinsic::minnum) ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT;
      return apply(carried,
                   *combinerThatWinsOn(isFirst ? strict : CmpInst::getNonStrictPredicate(strict)),
                   other);
    }
    if (recipe->is(Intrinsic::minimumnum) || recipe->is(Intrinsic::maximumnum)) {
      needsNumberAtStart_ = keepsZeroSigns_ = true;
      math = {};
      return apply(carried, *combinerOf(recipe), other);
    }
    if (!reassociates(recipe))
      return std::nullopt;
    if (recipe->isMultiplyAdd() && carried == operands[2])
      return apply(carried, Combiner::FAdd, build.binary(Op::FMul, operands[0], operands[1], math));
    if ((recipe->is(Op::Sub) || recipe->is(Op::FSub)) && isFirst)
      return apply(carried, recipe->is(Op::Sub) ? Combiner::Add : Combiner::FAdd,
                   build.negate(other));
    if (const auto combiner = combinerOf(recipe))
      return apply(carried, *combiner, other);
    return std::nullopt;
  }

private:
  /// `carried` combined with `term` in the lanes of `guard`.
  std::optional<Update> apply(Recipe *carried, Combiner combiner, Recipe *term,
                              Recipe *guard = nullptr) {
    const auto before = effectOf(carried);
    if (!before || combiner_.value_or(combiner) != combiner)
      return std::nullopt;
    combiner_ = combiner;
    if (before->term) {
      if (before->term->type() != term->type())
        return std::nullopt;
      Recipe *earlier = before->term;
      if (term->type()->isFloatingPointTy() && winningPredicate(combiner)) {
        // A NaN that came first would hide the later term.
        if (needsNumbers_)
          return std::nullopt;
        earlier = combine(build, combiner, identityOf(build, combiner, term->type()), earlier);
      }
      term =
          build.select(before->applies, combine(build, combiner, earlier, term, termMath()), term);
    }
    const Update after{build.boolean(true), before->keeps, term};
    return guard ? choose(guard, after, *before) : after;
  }

  FastMathFlags termMath() const {
    return phi->type()->isFloatingPointTy() ? math : FastMathFlags();
  }

  std::optional<Update> choose(Recipe *condition, const Update &taken, const Update &other) {
    if (taken.term && other.term && taken.term->type() != other.term->type())
      return std::nullopt;
    Recipe *only = taken.term ? taken.term : other.term;
    return Update{build.select(condition, taken.applies, other.applies),
                  build.select(condition, taken.keeps, other.keeps),
                  taken.term && other.term ? build.select(condition, taken.term, other.term)
                                           : only};
  }

  std::optional<Update> evaluateSelect(Recipe *select) {
    Recipe *condition = select->operand(0);
    if (!isOnCycle(condition)) {
      const auto taken = effectOf(select->operand(1));
      const auto other = effectOf(select->operand(2));
      return taken && other ? choose(condition, *taken, *other) : std::nullopt;
    }
    const bool termIsFirst = !isOnCycle(select->operand(1));
    Recipe *term = select->operand(termIsFirst ? 1 : 2);
    Recipe *carried = select->operand(termIsFirst ? 2 : 1);
    if (select->bits() == 1 && !isOnCycle(select->operand(1)) && !isOnCycle(select->operand(2))) {
      if (select->operand(1)->isAllOnes())
        return apply(condition, Combiner::Or, build.freeze(select->operand(2)));
      if (select->operand(2)->isZero())
        return apply(condition, Combiner::And, build.freeze(select->operand(1)));
    }
    if (isOnCycle(term) || !isOnCycle(carried))
      return std::nullopt;
    keepsZeroSigns_ |= !select->details.math.noSignedZeros();
    return evaluateExtreme({condition, !termIsFirst}, carried, term);
  }

  /// Takes `term` where `takes` holds: a comparison with `carried`, and any number of guards.
  std::optional<Update> evaluateExtreme(Literal takes, Recipe *carried, Recipe *term) {
    Recipe *guard = nullptr;
    std::optional<CmpInst::Predicate> wins;
    for (const auto [condition, inverted] : conjunctsOf(takes)) {
      if (!isOnCycle(condition)) {
        guard = build.both(guard, inverted ? build.invert(condition) : condition);
        continue;
      }
      if (wins || !condition->is(Op::Compare) || !is_contained(condition->operands(), term) ||
          !is_contained(condition->operands(), carried) || term->type()->isPointerTy())
        return std::nullopt;
      wins = condition->operand(0) == term ? condition->predicate()
                                           : CmpInst::getSwappedPredicate(condition->predicate());
      if (inverted)
        wins = CmpInst::getInversePredicate(*wins);
    }
    if (wins && CmpInst::isUnordered(*wins)) {
      if (carried != phi)
        return std::nullopt;
      needsNumbers_ = true;
      wins = CmpInst::getOrderedPredicate(*wins);
    }
    const auto combiner = wins ? combinerThatWinsOn(*wins) : std::nullopt;
    return combiner ? apply(carried, *combiner, term, guard) : std::nullopt;
  }

  std::optional<Combiner> combiner_;
  bool keepsZeroSigns_ = false;
  bool needsNumbers_ = false;
  bool needsNumberAtStart_ = false;
};

} // namespace

std::optional<Recurrence> recurrenceOf(Builder &build, Recipe *phi, Recipe *next,
                                       ArrayRef<Recipe *> cycle) {
  if (auto recurrence = OneOperator(build, phi, cycle).run(next))
    return recurrence;
  const auto map = linearMapOf(build, phi, next, cycle);
  if (!map)
    return std::nullopt;
  return Recurrence{Combiner::Affine, map->coefficients[1], map->coefficients[0], nullptr,
                    map->math};
}

} // namespace lanewise::vectorize
