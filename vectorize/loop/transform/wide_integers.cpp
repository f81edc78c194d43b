// No vector has lanes of 128 bits, so each such value becomes two.
//
//     s = add i128 a, b              s.low = add a.low, b.low
//                                    s.high = add a.high, b.high, (s.low < a.low)
//
// The halves are made for every value, and only what needs them keeps them: stores, comparisons,
// truncations and the terms of sums. A value with no rule here is computed whole and then cut.
#include "vectorize/loop/transform/wide_integers.hpp"

#include "vectorize/plan/combiner.hpp"

#include "vectorize/analysis/shapes.hpp"
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isWide(const Recipe *value) { return value->type()->isIntegerTy(128); }

class Splitter {
public:
  explicit Splitter(LoopPlan &plan) : plan_(plan), build_(plan.builder) {}

  void run() {
    const auto recipes = recipesIn(plan_.body);
    for (Recipe *recipe : recipes) {
      build_.moveBefore(recipe);
      if (const auto halves = isWide(recipe) ? split(recipe) : std::nullopt)
        halves_[recipe] = *halves;
      else if (!recipe->operands().empty() && isWide(recipe->operands().back()))
        rewriteUser(recipe);
      if (recipe->is(Op::Scan) && isWide(recipe) && recipe->combiner() == Combiner::Add &&
          !isExtended(recipe->operand(1)))
        recipe->setOperand(1, join(halvesOf(recipe->operand(1))));
    }
    plan_.credit("halves");
    plan_.prune();
    plan_.forgetErased();
    inferShapes(plan_);
  }

private:
  static bool isExtended(const Recipe *value) {
    return value->isExtension() && value->operand(0)->bits() <= 64;
  }

  Recipe *zero() { return build_.index(0); }
  Recipe *signOf(Recipe *half) {
    return build_.resize(build_.compare(CmpInst::ICMP_SLT, half, zero()), 64, /*isSigned=*/true);
  }

  Halves extended(Recipe *value, bool isSigned) {
    Recipe *low = build_.resize(value, 64, isSigned);
    return {low, isSigned ? signOf(low) : zero()};
  }

  Halves halvesOf(Recipe *value) {
    if (const auto known = halves_.find(value); known != halves_.end())
      return known->second;
    if (const auto *extension = dyn_cast_or_null<CastInst>(value->value);
        isa_and_nonnull<ZExtInst, SExtInst>(extension) &&
        extension->getSrcTy()->getScalarSizeInBits() <= 64)
      return extended(plan_.plan.liveIn(extension->getOperand(0)), isa<SExtInst>(extension));
    return {build_.resize(value, 64), build_.resize(build_.binary(Op::LShr, value, 64), 64)};
  }

  /// Not by the builder, which would fold it out of the shape that `halvesOfTerm` knows.
  Recipe *join(Halves halves) {
    Type *type = build_.intType(128);
    const auto placed = [&](Op op, ArrayRef<Recipe *> operands) {
      Recipe *recipe = plan_.plan.create(op, type, operands);
      recipe->moveTo(place_->parent(), place_);
      return recipe;
    };
    Recipe *low = placed(Op::ZExt, halves.low);
    return placed(
        Op::Or, {low, placed(Op::Shl, {placed(Op::ZExt, halves.high), build_.integer(type, 64)})});
  }

  /// All ones where the first is below the second.
  Recipe *borrowOf(Recipe *first, Recipe *second) {
    return build_.resize(build_.compare(CmpInst::ICMP_ULT, first, second), 64, /*isSigned=*/true);
  }

  Halves sum(Halves left, Halves right) {
    Recipe *low = build_.add(left.low, right.low);
    return {low, build_.sub(build_.add(left.high, right.high), borrowOf(low, right.low))};
  }

  Halves difference(Halves left, Halves right) {
    Recipe *low = build_.sub(left.low, right.low);
    return {low, build_.add(build_.sub(left.high, right.high), borrowOf(left.low, right.low))};
  }

  Halves product(Halves left, Halves right) {
    Halves whole = wholeProduct(build_, left.low, right.low);
    for (const auto &[high, low] :
         {std::pair(left.high, right.low), std::pair(right.high, left.low)})
      whole.high = high->isAllOnes() || (high->is(Op::SExt) && high->operand(0)->bits() == 1)
                       ? build_.sub(whole.high, build_.binary(Op::And, low, high))
                       : build_.add(whole.high, build_.mul(low, high));
    return whole;
  }

  Halves shifted(Op op, Halves value, std::int64_t amount) {
    if (op == Op::Shl && amount >= 64)
      return {zero(), build_.binary(op, value.low, amount - 64)};
    if (amount >= 64)
      return {build_.binary(op, value.high, amount - 64),
              op == Op::AShr ? signOf(value.high) : zero()};
    const std::int64_t down = op == Op::Shl ? 64 - amount : amount;
    Recipe *lower = build_.binary(Op::LShr, value.low, down);
    Recipe *middle = build_.binary(Op::Or, lower, build_.binary(Op::Shl, value.high, 64 - down));
    return op == Op::Shl ? Halves{build_.binary(op, value.low, amount), middle}
                         : Halves{middle, build_.binary(op, value.high, amount)};
  }

  Recipe *compare(CmpInst::Predicate predicate, Halves left, Halves right) {
    // A sign, or a bound at the edge of the lower half, needs only the upper one.
    const bool staysBelow = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate);
    Recipe *byHigh = build_.compare(predicate, left.high, right.high);
    if (!ICmpInst::isEquality(predicate) &&
        (staysBelow ? right.low->isZero() : right.low->isAllOnes()))
      return byHigh;
    Recipe *byLow = build_.compare(ICmpInst::getUnsignedPredicate(predicate), left.low, right.low);
    if (ICmpInst::isEquality(predicate))
      return left.low == right.low
                 ? byHigh
                 : build_.binary(predicate == CmpInst::ICMP_EQ ? Op::And : Op::Or, byHigh, byLow);
    Recipe *isTie = build_.compare(CmpInst::ICMP_EQ, left.high, right.high);
    Recipe *isStrictly =
        build_.compare(CmpInst::getStrictPredicate(predicate), left.high, right.high);
    return build_.binary(Op::Or, isStrictly, build_.binary(Op::And, isTie, byLow));
  }

  Halves select(Recipe *condition, Halves taken, Halves other) {
    return {build_.select(condition, taken.low, other.low),
            build_.select(condition, taken.high, other.high)};
  }

  bool isPlain(Recipe *access) const {
    const Access &info = plan_.accessOf(access);
    return info.affine && !info.affine->stride->isZero() && !info.isReplaced && !info.forwarding &&
           none_of(make_second_range(plan_.accesses), [&](const Access &other) {
             return other.forwarding && other.forwarding->store == access;
           });
  }

  /// A load of one half, or with a value a store.
  Recipe *accessHalf(Recipe *whole, std::int64_t offset, Recipe *value) {
    ScalarEvolution &evolution = plan_.analyses.evolution;
    const SCEV *distance = evolution.getConstant(build_.intType(64), offset);
    Recipe *address = build_.offset(whole->operand(0), build_.index(offset));
    Recipe *half = value ? build_.store(address, value, whole->mask(), whole->details)
                         : build_.load(build_.intType(64), address, whole->mask(), whole->details);
    Access access = plan_.accessOf(whole);
    access.bytes = 8;
    access.pointer = evolution.getAddExpr(access.pointer, distance);
    access.affine->start = evolution.getAddExpr(access.affine->start, distance);
    plan_.accesses.insert({half, access});
    return half;
  }

  std::optional<Halves> splitBinary(const Recipe *recipe) {
    const Halves left = halvesOf(recipe->operand(0));
    const Halves right = halvesOf(recipe->operand(1));
    const APInt *amount = recipe->operand(1)->integer();
    switch (recipe->details.disjoint ? Op::Or : recipe->op()) {
    case Op::Add:
      return sum(left, right);
    case Op::Sub:
      return difference(left, right);
    case Op::Mul:
      return product(left, right);
    case Op::And:
    case Op::Xor:
      return Halves{build_.binary(recipe->op(), left.low, right.low),
                    build_.binary(recipe->op(), left.high, right.high)};
    case Op::Or:
      return Halves{build_.binary(Op::Or, left.low, right.low),
                    build_.binary(Op::Or, left.high, right.high)};
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
      return amount && amount->ult(128) && !amount->isZero()
                 ? std::optional(shifted(recipe->op(), left, amount->getSExtValue()))
                 : std::nullopt;
    default:
      return std::nullopt;
    }
  }

  std::optional<Halves> split(Recipe *recipe) {
    place_ = recipe;
    if (isExtended(recipe))
      return extended(recipe->operand(0), recipe->is(Op::SExt));
    if (recipe->is(Op::Load) && isPlain(recipe))
      return Halves{accessHalf(recipe, 0, nullptr), accessHalf(recipe, 8, nullptr)};
    if (recipe->kind() == OpKind::Binary)
      return splitBinary(recipe);
    if (recipe->is(Op::Select))
      return select(recipe->operand(0), halvesOf(recipe->operand(1)), halvesOf(recipe->operand(2)));
    if (!recipe->is(Op::Intrinsic) && !recipe->is(Op::Freeze))
      return std::nullopt;
    if (!isWide(recipe->operand(0)))
      return std::nullopt;
    const Halves first = halvesOf(recipe->operand(0));
    if (recipe->is(Op::Freeze))
      return Halves{build_.freeze(first.low), build_.freeze(first.high)};
    if (recipe->is(Intrinsic::abs))
      return select(build_.compare(CmpInst::ICMP_SLT, first.high, zero()),
                    difference({zero(), zero()}, first), first);
    const auto combiner = combinerOf(recipe);
    const auto wins = combiner ? winningPredicate(*combiner) : std::nullopt;
    if (!wins)
      return std::nullopt;
    const Halves second = halvesOf(recipe->operand(1));
    return select(compare(*wins, first, second), first, second);
  }

  void rewriteUser(Recipe *user) {
    if (user->is(Op::Trunc) && user->bits() <= 64) {
      plan_.replace(user, build_.resize(halvesOf(user->operand(0)).low, user->bits()));
    } else if (user->is(Op::Compare)) {
      plan_.replace(
          user, compare(user->predicate(), halvesOf(user->operand(0)), halvesOf(user->operand(1))));
    } else if (user->is(Op::Store) && isPlain(user)) {
      const Halves value = halvesOf(user->operand(1));
      accessHalf(user, 0, value.low);
      accessHalf(user, 8, value.high);
      plan_.accesses.erase(user);
      user->erase();
    }
  }

  LoopPlan &plan_;
  Builder &build_;
  Recipe *place_ = nullptr;
  DenseMap<const Recipe *, Halves> halves_;
};

} // namespace

Error splitWideIntegers(LoopPlan &plan) {
  // Scalar code is better off with whole values, and any phi that is left runs as such.
  const auto isSerial = [](const Carried &value) { return value.recipe->is(Op::Phi); };
  const auto needsHalves = [](const Recipe *recipe) {
    return isWide(recipe->data()) && recipe->kind() != OpKind::Cycle;
  };
  if (none_of(plan.carried, isSerial) && any_of(recipesIn(plan.body), needsHalves))
    Splitter(plan).run();
  for (const auto &[recipe, access] : plan.accesses)
    if (recipe->parent() && isWide(recipe->data()) && (recipe->varying || recipe->is(Op::Store)))
      return refuse(Refusal::UnsupportedType,
                    "no vector lane matches the 128-bit access" + onLine(recipe->details.origin),
                    "use elements of 8, 16, 32 or 64 bits");
  return Error::success();
}

std::optional<Halves> halvesOfTerm(const Recipe *term) {
  const auto halfOf = [](const Recipe *value) {
    return value->is(Op::ZExt) && value->operand(0)->bits() <= 64 ? value->operand(0) : nullptr;
  };
  if (!term->is(Op::Or) || !term->operand(1)->is(Op::Shl))
    return std::nullopt;
  const APInt *amount = term->operand(1)->operand(1)->integer();
  const Halves halves{halfOf(term->operand(0)), halfOf(term->operand(1)->operand(0))};
  return amount && *amount == 64 && halves.low && halves.high ? std::optional(halves)
                                                              : std::nullopt;
}

} // namespace lanewise::vectorize
