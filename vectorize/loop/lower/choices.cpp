// Reductions whose result is one particular iteration: argmin, the last value written, and a strict
// float minimum, in which the iteration decides the sign of a zero.
//
// Each lane runs the source's own test on its share of the iterations, and notes the step in which
// it last passed. After the loop, the lanes that hold the best key compete by position, and the
// first or the last of them wins, as the test's strictness says.
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool needsPosition(const Recipe *scan) {
  if (scan->combiner() == Combiner::Replace || !scan->users().empty())
    return true;
  return scan->type()->isFloatingPointTy() && winningPredicate(scan->combiner()) &&
         !scan->details.math.noSignedZeros();
}

/// Positions are kept in lanes as wide as those that the test looks at.
unsigned positionBits(const Recipe *scan) {
  const Recipe *tested = scan->combiner() == Combiner::Replace ? scan->mask() : scan;
  while (tested && tested->bits() == 1 && !tested->operands().empty() &&
         tested->kind() != OpKind::Cycle)
    tested = tested->operand(0);
  return std::clamp(bit_ceil(tested ? tested->bits() : 0), 16U, 64U);
}

class Choice {
public:
  Choice(Step &step, Recipe *scan)
      : step_(step), build_(step.build), scan_(scan), bits_(positionBits(scan)) {
    if (scan->combiner() == Combiner::Replace) {
      picks_.push_back({scan, {}});
      return;
    }
    wins_ = scan->users().empty() ? *winningPredicate(scan->combiner())
                                  : scan->users().front()->predicate();
    for (Recipe *pick : scan->users())
      picks_.push_back({pick, {}});
  }

  void lowerStep() {
    Recipe *stamp = lowerStamp();
    for (unsigned part = 0; part < step_.parts; ++part) {
      Recipe *takes = step_.active(part, scan_->mask());
      const auto keep = [&](Recipe *initial, Recipe *taken) {
        Recipe *phi = step_.carry(initial);
        phi->addOperand(build_.select(takes, taken, phi));
        return phi;
      };
      if (wins_) {
        Recipe *key = step_.vector(scan_->operand(1), part);
        Recipe *best = step_.carry(build_.splat(step_.initial(scan_), step_.width));
        // An idle lane's key could raise a float flag. One that never wins needs no other select.
        const bool isFloat = scan_->type()->isFloatingPointTy();
        if (isFloat)
          key =
              withIdleLanes(build_, takes, key, identityOf(build_, scan_->combiner(), key->type()));
        best->addOperand(build_.select(isFloat ? nullptr : takes,
                                       combine(build_, scan_->combiner(), best, key), best));
        takes = build_.both(takes, build_.compare(*wins_, key, best));
        keys_.push_back(best);
      }
      stamps_.push_back(keep(build_.zero(stamp->type()), stamp));
      for (auto &[pick, phis] : picks_)
        if (!isComputable(pick))
          phis.push_back(keep(build_.zero(step_.vectorType(pick->type())),
                              step_.vector(pick->operand(1), part)));
    }
    if (scan_->combiner() == Combiner::Replace)
      step_.note("last value", stamps_.front());
    else
      step_.note(picks_.empty() ? "exact float extreme" : "index reduction", stamps_.front());
  }

  void findWinner(Recipe *bestKey) {
    const bool lastWins =
        !wins_ || CmpInst::isTrueWhenEqual(*wins_) || CmpInst::isNonStrictPredicate(*wins_);
    const Recipes keys = step_.after(keys_);
    Recipe *best = wins_ ? build_.splat(bestKey, step_.width) : nullptr;
    Recipe *never = build_.integer(build_.vectorType(bits_, step_.width), lastWins ? 0 : -1);
    positions_ = step_.eachPart([&](unsigned part) {
      Recipe *stamps = step_.after(stamps_[part]);
      Recipe *competes = build_.isNonZero(stamps);
      if (wins_)
        competes =
            build_.both(competes, build_.compare(CmpInst::isFPPredicate(*wins_) ? CmpInst::FCMP_OEQ
                                                                                : CmpInst::ICMP_EQ,
                                                 keys[part], best));
      Recipe *lanes =
          build_.integers(bits_, step_.width, [&](int lane) { return part * step_.width + lane; });
      return build_.select(competes, build_.add(stamps, lanes), never);
    });
    winner_ = reduceLanes(build_, positions_, lastWins ? Combiner::UMax : Combiner::UMin);
    found_ = build_.compare(CmpInst::ICMP_NE, winner_, lastWins ? 0 : -1);
  }

  void finish() {
    const bool hasFloatKey = wins_ && scan_->type()->isFloatingPointTy();
    Recipe *best = wins_ ? reduceLanes(build_, step_.after(keys_), scan_->combiner()) : nullptr;
    if (wins_)
      step_.setFinal(scan_, best);
    Recipes cycles(make_first_range(picks_));
    Recipes otherwise = map_to_vector<4>(cycles, [&](Recipe *pick) { return step_.initial(pick); });
    if (hasFloatKey) {
      cycles.push_back(scan_);
      otherwise.push_back(picks_.empty() ? best : step_.initial(scan_));
    }
    // Results are made outside the branch, where later users can have them.
    const Recipes stamps = step_.after(stamps_);
    for (const Recipes &phis : make_second_range(picks_))
      step_.after(phis);
    // Equal floats differ only as zeros, and in a nest few rows hold a new best.
    constexpr double rarely = 0.02;
    Recipe *matters = nullptr;
    if (picks_.empty())
      matters = build_.compare(CmpInst::FCMP_UEQ, best, build_.zero(best->type()));
    else if (!step_.source.loop.isOutermost())
      matters = anyIsSet(stamps);
    const Recipes values = build_.when(
        matters, otherwise,
        [&] {
          findWinner(best);
          Recipes found;
          for (const auto &[pick, phis] : picks_)
            found.push_back(phis.empty() ? compute(pick->operand(1)) : laneOfWinner(phis));
          if (hasFloatKey)
            found.push_back(laneOfWinner(keys_));
          for (auto [value, cycle] : zip_equal(found, cycles))
            value = build_.select(found_, value, step_.initial(cycle));
          return found;
        },
        picks_.empty() ? rarely : 0.5);
    for (auto [cycle, value] : zip_equal(cycles, values))
      step_.setFinal(cycle, value);
  }

private:
  /// Lane zero's position. It is never zero, which stands for no position, though a partial step
  /// may start ahead of the stage.
  Recipe *lowerStamp() {
    if (step_.isMasked)
      return build_.splat(build_.resize(build_.sub(step_.iteration(), origin()), bits_),
                          step_.width);
    Recipe *stamp =
        step_.carry(build_.integer(build_.vectorType(bits_, step_.width), step_.lanes()));
    stamp->addOperand(build_.add(stamp, step_.lanes()));
    return stamp;
  }

  Recipe *anyIsSet(ArrayRef<Recipe *> stamps) {
    Recipe *all = stamps.front();
    for (Recipe *part : stamps.drop_front())
      all = build_.binary(Op::Or, all, part);
    return build_.any(build_.isNonZero(all));
  }

  Recipe *origin() { return build_.add(step_.firstIteration(), -std::int64_t{step_.lanes()}); }

  /// Whether the picked value follows from the position.
  bool isComputable(const Recipe *pick) const {
    Recipe *value = unextended(pick->operand(1));
    return value->is(Op::Induction) || step_.source.isInvariant(value) ||
           (value->is(Op::Load) && step_.source.accessOf(value).isDeferred);
  }

  Recipe *compute(Recipe *value) {
    if (step_.source.isInvariant(value))
      return step_.uniform(value);
    if (value->isExtension())
      return build_.cast(value->op(), compute(value->operand(0)), value->type());
    if (value->is(Op::Load))
      return build_
          .when(found_, {build_.zero(value->type())},
                [&] {
                  return Recipes{build_.load(value->type(), compute(value->operand(0)), nullptr,
                                             value->details)};
                })
          .front();
    return inductionAt(step_.lowered, value, build_.add(origin(), build_.resize(winner_, 64)));
  }

  Recipe *laneOfWinner(ArrayRef<Recipe *> phis) {
    Type *type = phis.front()->type()->getScalarType();
    const Recipes only = step_.eachPart([&](unsigned part) {
      Recipe *value = build_.cast(type->isPointerTy() ? Op::PtrToInt : Op::BitCast,
                                  step_.after(phis[part]), build_.intType(laneBits(type)));
      return build_.select(
          build_.compare(CmpInst::ICMP_EQ, positions_[part], build_.splat(winner_, step_.width)),
          value, build_.zero(value->type()));
    });
    return build_.cast(type->isPointerTy() ? Op::IntToPtr : Op::BitCast,
                       reduceLanes(build_, only, Combiner::Or), type);
  }

  Step &step_;
  Builder &build_;
  Recipe *scan_;
  unsigned bits_;
  std::optional<CmpInst::Predicate> wins_;
  Recipes keys_;
  Recipes stamps_;
  /// Each picked value, and its lanes unless it is computable.
  SmallVector<std::pair<Recipe *, Recipes>, 2> picks_;
  Recipes positions_;
  Recipe *winner_ = nullptr;
  Recipe *found_ = nullptr;
};

} // namespace

bool lowerChoice(Step &step, Recipe *scan) {
  if (!needsPosition(scan))
    return false;
  Choice choice(step, scan);
  choice.lowerStep();
  step.afterLoop([choice]() mutable { choice.finish(); });
  return true;
}

std::optional<unsigned> choiceLimit(const Recipe *scan) {
  if (!needsPosition(scan) || positionBits(scan) == 64)
    return std::nullopt;
  return 1U << (positionBits(scan) - 1);
}

} // namespace lanewise::vectorize
