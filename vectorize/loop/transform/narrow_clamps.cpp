// The scores in a table are mostly small, whatever type holds them. A row's scan then works in
// lanes of 16 bits, and so does what computes its limits.
//
//     d = min(d + 1, min(up + 1, diagonal + cost))       with up and diagonal cut to 16 bits
//
// A step with a larger score leaves the rest of the row to the loop's second, wide version.
#include "vectorize/loop/transform/composition.hpp"
#include "vectorize/plan/algebra.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned narrowBits = 16;
// A score, what is added to it, and the terms of 64 lanes together stay short of `Maps::far`.
constexpr unsigned bitsOfScore = 13;
constexpr std::int64_t mostLimit = 6 << 10;
constexpr std::int64_t mostTerm = 16;

ConstantRange between(std::int64_t low, std::int64_t high) {
  return {APInt(32, low, /*isSigned=*/true), APInt(32, high + 1, /*isSigned=*/true)};
}

class Scores {
public:
  explicit Scores(Builder &build) : conditions(build), build_(build) {}

  /// The value in 16 bits, on the conditions that it adds.
  Recipe *narrowed(Recipe *value, unsigned depth = 0) {
    constexpr unsigned maxDepth = 6;
    const bool isExtreme = value->is(Intrinsic::smin) || value->is(Intrinsic::smax);
    const bool addsLittle =
        (value->is(Op::Add) || value->is(Op::Sub)) && any_of(value->operands(), isLittle);
    if (depth < maxDepth && (isExtreme || addsLittle)) {
      Recipe *left = narrowed(value->operand(0), depth + 1);
      Recipe *right = narrowed(value->operand(1), depth + 1);
      return build_.make(value->op(), left->type(), {left, right}, {.code = value->details.code});
    }
    conditions.assumeSpare(value, 32 - bitsOfScore);
    known.assume(value, ConstantRange::getFull(bitsOfScore).signExtend(32));
    return build_.resize(value, narrowBits);
  }

  bool proves(const Recipe *test) {
    return test->is(Op::Compare) &&
           known.of(test->operand(0)).icmp(test->predicate(), known.of(test->operand(1)));
  }

  Conditions conditions;
  Ranges known;

private:
  static bool isLittle(const Recipe *value) {
    return between(-256, 256).contains(Ranges().of(value));
  }

  Builder &build_;
};

} // namespace

bool mayNarrowClamp(const LoopPlan &plan, Algebra algebra, ArrayRef<Recipe *> coefficients) {
  return algebra == Algebra::Clamp && coefficients[0]->bits() == 32 &&
         plan.isInvariant(coefficients[0]) &&
         plan.isInvariant(coefficients[1]) != plan.isInvariant(coefficients[2]);
}

Recipe *narrowClamp(LoopPlan &plan, Recipe *phi, Composition &map) {
  Builder &build = plan.builder;
  if (!mayNarrowClamp(plan, map.algebra, map.coefficients) || phi->bits() != 32)
    return nullptr;
  const bool hasCeiling = plan.isInvariant(map.coefficients[1]);
  Recipe *term = map.coefficients[0];
  Recipe *&limit = map.coefficients[hasCeiling ? 2 : 1];
  Recipe *&none = map.coefficients[hasCeiling ? 1 : 2];
  if (none != Maps(build, Algebra::Clamp, 1, phi->type()).far(!hasCeiling))
    return nullptr;
  // A sum that moves towards its limit stays between the limits and its first value.
  Conditions start(build);
  start.assumeWithin(term, hasCeiling ? between(0, mostTerm) : between(-mostTerm, 0));
  start.assumeSpare(phi->operand(0), 32 - bitsOfScore);
  if (any_of(start.tests, std::mem_fn(&Recipe::isZero)))
    return nullptr;

  Scores scores(build);
  scores.known.assume(phi, between(-mostLimit, mostLimit));
  limit = scores.narrowed(limit);
  none = Maps(build, Algebra::Clamp, 1, limit->type()).far(!hasCeiling);
  map.coefficients[0] = build.resize(term, narrowBits);
  map.isSigned = true;
  erase_if(map.conditions, [&](const Recipe *test) { return scores.proves(test); });
  append_range(map.conditions, scores.conditions.tests);
  Recipe *holds = build.boolean(true);
  for (Recipe *test : start.tests)
    holds = build.both(holds, build.freeze(test));
  return holds;
}

} // namespace lanewise::vectorize
