#include "vectorize/loop/reshape/courses.hpp"

#include "vectorize/plan/masks.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Sums of a few steps must not overflow.
constexpr unsigned maxStepBits = 40;

void restOn(Course &course, const Course &other) {
  for (const Course::Premise &premise : other.premises)
    if (none_of(course.premises, [&](const Course::Premise &known) {
          return known.limit == premise.limit && known.technique == premise.technique;
        }))
      course.premises.push_back(premise);
}

/// The constant that some path from `phi` to `value` adds, if it does not wrap on the way.
std::optional<std::int64_t> likelyStep(const Recipe *value, const Recipe *phi, unsigned depth = 0) {
  constexpr unsigned maxDepth = 6;
  if (value == phi)
    return 0;
  if (depth == maxDepth || is_contained({Op::Phi, Op::Load, Op::Compare}, value->op()))
    return std::nullopt;
  const APInt *term =
      value->is(Op::Add) || value->is(Op::Offset) ? value->operand(1)->integer() : nullptr;
  const std::int64_t added = term && term->isSignedIntN(16) ? term->getSExtValue() : 0;
  for (const Recipe *operand : value->operands())
    if (const auto step = likelyStep(operand, phi, depth + 1))
      return *step + added * (value->is(Op::Offset) ? value->details.scale : 1);
  return std::nullopt;
}

/// Whether the value is a counter that is reset between two small constants.
bool hasShortPeriod(const Recipe *next) {
  const auto isSmall = [](const Recipe *value) {
    return value->integer() && value->integer()->abs().ule(Courses::shortPeriod);
  };
  return next->is(Op::Select) && any_of(next->operands(), isSmall) &&
         any_of(next->operand(0)->operands(), isSmall);
}

} // namespace

bool Course::isLimited() const {
  return any_of(premises, [](const Premise &premise) { return !premise.limit->isAllOnes(); });
}

Courses::Courses(LoopPlan &plan)
    : plan_(plan), build_(plan.builder), evolution_(plan.analyses.evolution),
      stretch_(*plan.stretch), limits_(build_) {
  for (const Recipe *exit : plan.exits())
    for (const auto [test, inverted] : conjunctsOf({exit->operand(0), /*inverted=*/true})) {
      expected_[test] = !inverted;
      exits_.insert(test);
    }
}

Courses::Found Courses::of(Recipe *recipe) {
  if (!recipe->type()->isIntOrPtrTy() || recipe->bits() > 64)
    return std::nullopt;
  // A cycle can only be solved from its phi.
  if (!std::exchange(knowsPhis_, true))
    for (const Carried &carried : plan_.carried)
      if (Recipe *phi = carried.recipe; phi->is(Op::Phi) && likelyStep(phi->operand(1), phi))
        of(phi);
  if (const auto [known, isNew] = courses_.try_emplace(recipe); !isNew)
    return known->second;
  Found course = derive(recipe);
  const unsigned stepBits = recipe->bits() < 8 ? 0 : std::min(maxStepBits, recipe->bits());
  if (course && ((course->step != 0 && (stepBits == 0 || !isIntN(stepBits, course->step))) ||
                 any_of(course->premises, [](const auto &each) { return each.limit->isZero(); })))
    course.reset();
  return courses_[recipe] = course;
}

Courses::Found Courses::derive(Recipe *recipe) {
  if (recipe->is(Op::LiveIn)) {
    Course course{{plan_.expressionOf(recipe)}, {}};
    if (recipe->value && !AffineAnalysis(evolution_, plan_.loop).isAvailable(course.start))
      course.start = evolution_.getUnknown(recipe->value);
    if (is_contained(stretch_.cells, recipe->value))
      course.premises.push_back({limits_.unlimited(), technique::promoted});
    return course;
  }
  if (recipe->is(Op::Phi))
    return ofPhi(recipe);
  if (recipe->is(Op::Select))
    return ofSelect(recipe);
  if (recipe->is(Op::Load) || recipe->is(Op::Call))
    return std::nullopt;
  Course inputs{};
  SmallVector<Line, 2> operands;
  for (Recipe *operand : recipe->operands()) {
    const Found course = of(operand);
    if (!course)
      return std::nullopt;
    operands.push_back({course->start, course->step});
    restOn(inputs, *course);
  }
  Found course = ofLinear(recipe, operands);
  if (!course) {
    const bool isFixed = all_of(operands, [](const Line &line) { return line.step == 0; });
    course = isFixed && recipe->isSpeculatable() && !exits_.contains(recipe)
                 ? ofFixed(recipe, operands)
                 : ofBend(recipe, operands);
  }
  if (course)
    restOn(*course, inputs);
  return course;
}

Courses::Found Courses::ofLinear(const Recipe *recipe, ArrayRef<Line> operands) const {
  const Line &left = operands.front();
  const Line &right = operands.back();
  const auto line = [](const SCEV *start, std::int64_t step) { return Course{{start, step}, {}}; };
  // base + value * factor
  const auto scaled = [&](const Line &base, const Line &value, std::int64_t factor) -> Found {
    std::int64_t step = 0;
    if (MulOverflow(value.step, factor, step) || !isIntN(maxStepBits, step))
      return std::nullopt;
    const SCEV *times = plan_.expressionOf(build_.integer(value.start->getType(), factor));
    return line(evolution_.getAddExpr(base.start, evolution_.getMulExpr(value.start, times)),
                base.step + step);
  };
  const auto factor = right.step == 0 ? constantOf(right.start) : std::nullopt;
  const Line zero{evolution_.getZero(recipe->type())};
  switch (recipe->op()) {
  case Op::Induction:
    return factor ? Found(line(left.start, *factor)) : std::nullopt;
  case Op::Add:
  case Op::Sub:
    return scaled(left, right, recipe->is(Op::Add) ? 1 : -1);
  case Op::Offset:
    return scaled(left, right, recipe->details.scale);
  case Op::Xor:
    return factor == -1 ? scaled(right, left, -1) : std::nullopt;
  case Op::Mul:
    return factor ? scaled(zero, left, *factor) : std::nullopt;
  case Op::Shl:
    return factor && *factor >= 0 && std::cmp_less(*factor, maxStepBits)
               ? scaled(zero, left, std::int64_t{1} << *factor)
               : std::nullopt;
  case Op::Trunc:
    return line(evolution_.getTruncateExpr(left.start, recipe->type()), left.step);
  case Op::ZExt:
  case Op::SExt:
    if (left.step != 0)
      return ofExtension(left, recipe->type(), recipe->is(Op::SExt));
    return line(recipe->is(Op::SExt) ? evolution_.getSignExtendExpr(left.start, recipe->type())
                                     : evolution_.getZeroExtendExpr(left.start, recipe->type()),
                0);
  default:
    return std::nullopt;
  }
}

/// The operation on the operands' starts.
Courses::Found Courses::ofFixed(const Recipe *recipe, ArrayRef<Line> operands) {
  const auto starts = map_to_vector<3>(operands, [](const Line &line) { return line.start; });
  const Recipe *folded = build_.make(
      recipe->op(), recipe->type(),
      map_to_vector<3>(starts, [&](const SCEV *start) { return valueOf(start); }), recipe->details);
  if (folded->is(Op::LiveIn))
    return Course{{plan_.expressionOf(folded)}, {}};
  if (recipe->kind() != OpKind::Binary &&
      !is_contained({Op::Compare, Op::Select, Op::Intrinsic}, recipe->op()))
    return std::nullopt;
  const auto define = [op = recipe->op(), code = recipe->details.code,
                       type = recipe->type()](IRBuilderBase &ir, ArrayRef<Value *> in) {
    if (op == Op::Compare)
      return ir.CreateICmp(static_cast<CmpInst::Predicate>(code), in[0], in[1]);
    if (op == Op::Intrinsic)
      return cast<Value>(ir.CreateIntrinsic(type, code, in));
    return op == Op::Select ? ir.CreateSelect(in[0], in[1], in[2])
                            : ir.CreateNAryOp(infoOf(op).instruction, in);
  };
  return Course{{evolution_.getUnknown(stretch_.symbol(recipe->type(), starts, define))}, {}};
}

Courses::Found Courses::ofSelect(Recipe *select) {
  const Found taken = of(select->operand(1));
  const Found other = of(select->operand(2));
  // An index is seldom clamped or reset.
  if (taken && other && (taken->step == 0) != (other->step == 0))
    expected_.try_emplace(select->operand(0), taken->step != 0);
  const Found condition = taken || other ? of(select->operand(0)) : std::nullopt;
  if (!condition)
    return std::nullopt;
  Found course;
  if (isa<SCEVConstant>(condition->start)) {
    course = condition->start->isZero() ? other : taken;
  } else if (taken && other && taken->step == other->step) {
    course = ofFixed(select, {*condition, *taken, *other});
    course->step = taken->step;
    restOn(*course, *taken);
    restOn(*course, *other);
  }
  if (course)
    restOn(*course, *condition);
  return course;
}

/// A phi is one step behind its next value, once it has got onto that value's line. If it feeds
/// that value, its step is a guess, which is right if the next value turns out to have it too.
Courses::Found Courses::ofPhi(Recipe *phi) {
  const auto guess = likelyStep(phi->operand(1), phi);
  const SCEV *state = plan_.expressionOf(phi->operand(0));
  if (guess == 0 || !state || (guess && (hasShortPeriod(phi->operand(1)) || guessesLeft_ == 0)))
    return std::nullopt;
  decltype(courses_) unguessed;
  if (guess) {
    --guessesLeft_;
    unguessed = courses_;
    courses_[phi] = Course{{state, *guess}, {}};
  }
  Found course = of(phi->operand(1));
  if (guess)
    courses_ = std::move(unguessed);
  if (!course || guess.value_or(course->step) != course->step)
    return std::nullopt;
  const SCEV *behind = evolution_.getAddExpr(
      course->start, evolution_.getConstant(evolution_.getEffectiveSCEVType(phi->type()),
                                            -course->step, /*isSigned=*/true));
  course->start = guess ? state : behind;
  if (behind != state)
    course->premises.push_back({limits_.whileTrue(CmpInst::ICMP_EQ, {state}, {behind}),
                                guess ? technique::splitRange : technique::peeled});
  return course;
}

} // namespace lanewise::vectorize
