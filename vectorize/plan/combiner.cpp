#include "vectorize/plan/combiner.hpp"

#include "vectorize/target/target_description.hpp"

#include <array>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr auto never = CmpInst::FCMP_FALSE;

struct Row {
  Combiner combiner;
  /// `Select` where the combiner is a comparison and a choice.
  Op op;
  Intrinsic::ID intrinsic = Intrinsic::not_intrinsic;
  CmpInst::Predicate wins = never;
};

constexpr auto rows = std::to_array<Row>({
    {Combiner::Add, Op::Add},
    {Combiner::Mul, Op::Mul},
    {Combiner::And, Op::And},
    {Combiner::Or, Op::Or},
    {Combiner::Xor, Op::Xor},
    {Combiner::SMin, Op::Intrinsic, Intrinsic::smin, CmpInst::ICMP_SLT},
    {Combiner::SMax, Op::Intrinsic, Intrinsic::smax, CmpInst::ICMP_SGT},
    {Combiner::UMin, Op::Intrinsic, Intrinsic::umin, CmpInst::ICMP_ULT},
    {Combiner::UMax, Op::Intrinsic, Intrinsic::umax, CmpInst::ICMP_UGT},
    {Combiner::SaturatingAdd, Op::Intrinsic, Intrinsic::uadd_sat},
    {Combiner::FAdd, Op::FAdd},
    {Combiner::FMul, Op::FMul},
    {Combiner::FirstFMin, Op::Select, Intrinsic::not_intrinsic, CmpInst::FCMP_OLT},
    {Combiner::LastFMin, Op::Select, Intrinsic::not_intrinsic, CmpInst::FCMP_OLE},
    {Combiner::FirstFMax, Op::Select, Intrinsic::not_intrinsic, CmpInst::FCMP_OGT},
    {Combiner::LastFMax, Op::Select, Intrinsic::not_intrinsic, CmpInst::FCMP_OGE},
    {Combiner::MinimumNumber, Op::Intrinsic, Intrinsic::minimumnum},
    {Combiner::MaximumNumber, Op::Intrinsic, Intrinsic::maximumnum},
});

const Row *rowOf(Combiner combiner) {
  const auto *row = find_if(rows, [&](const Row &row) { return row.combiner == combiner; });
  return row == rows.end() ? nullptr : row;
}

bool isFloat(const Recipe *value) { return value->type()->isFPOrFPVectorTy(); }

} // namespace

Recipe *combine(Builder &build, Combiner combiner, Recipe *earlier, Recipe *later,
                FastMathFlags math) {
  const Row *row = rowOf(combiner);
  if (!row)
    return later;
  if (row->op == Op::Select)
    return build.select(build.compare(row->wins, later, earlier), later, earlier);
  if (row->op == Op::Intrinsic)
    return build.intrinsic(row->intrinsic, {earlier, later});
  return build.binary(row->op, earlier, later, math);
}

Recipe *identityOf(Builder &build, Combiner combiner, Type *type) {
  Plan &plan = build.plan();
  switch (combiner) {
  case Combiner::Mul:
  case Combiner::FMul:
    return oneOf(build, type);
  case Combiner::And:
  case Combiner::UMin:
    return build.integer(type, -1);
  case Combiner::SMin:
    return plan.liveIn(ConstantInt::get(type, APInt::getSignedMaxValue(laneBits(type))));
  case Combiner::SMax:
    return plan.liveIn(ConstantInt::get(type, APInt::getSignedMinValue(laneBits(type))));
  case Combiner::FAdd:
    return plan.liveIn(ConstantFP::getNegativeZero(type));
  case Combiner::FirstFMin:
  case Combiner::LastFMin:
  case Combiner::MinimumNumber:
    return plan.liveIn(ConstantFP::getInfinity(type, /*Negative=*/false));
  case Combiner::FirstFMax:
  case Combiner::LastFMax:
  case Combiner::MaximumNumber:
    return plan.liveIn(ConstantFP::getInfinity(type, /*Negative=*/true));
  default:
    return build.zero(type);
  }
}

std::optional<CmpInst::Predicate> winningPredicate(Combiner combiner) {
  const Row *row = rowOf(combiner);
  return row && row->wins != never ? std::optional(row->wins) : std::nullopt;
}

std::optional<Combiner> combinerThatWinsOn(CmpInst::Predicate predicate) {
  if (CmpInst::isIntPredicate(predicate))
    predicate = CmpInst::getStrictPredicate(predicate);
  for (const Row &row : rows)
    if (row.wins == predicate && predicate != never)
      return row.combiner;
  return std::nullopt;
}

std::optional<Combiner> combinerOf(const Recipe *recipe) {
  for (const Row &row : rows)
    if (row.op == Op::Intrinsic ? recipe->is(row.intrinsic)
                                : row.op != Op::Select && recipe->is(row.op))
      return row.combiner;
  return std::nullopt;
}

Recipe *oneOf(Builder &build, Type *type) {
  return type->isFPOrFPVectorTy() ? build.plan().liveIn(ConstantFP::get(type, 1.0))
                                  : build.integer(type, 1);
}

Recipe *plus(Builder &build, Recipe *left, Recipe *right, FastMathFlags math) {
  if (left->isZero() || right->isZero())
    return left->isZero() ? right : left;
  return build.binary(isFloat(left) ? Op::FAdd : Op::Add, left, right, math);
}

Recipe *times(Builder &build, Recipe *left, Recipe *right, FastMathFlags math) {
  const Recipe *one = oneOf(build, left->type());
  if (left->isZero() || right == one)
    return left;
  if (right->isZero() || left == one)
    return right;
  return build.binary(isFloat(left) ? Op::FMul : Op::Mul, left, right, math);
}

Recipe *reduceLanes(Builder &build, ArrayRef<Recipe *> parts,
                    function_ref<Recipe *(Recipe *, Recipe *)> fold) {
  Recipes level(parts);
  for (; level.size() > 1; level.truncate(level.size() / 2))
    for (size_t pair = 0; pair < level.size() / 2; ++pair)
      level[pair] = fold(level[2 * pair], level[2 * pair + 1]);
  Recipe *vector = level.front();
  for (unsigned half = vector->width() / 2; half > 0; half /= 2) {
    // Within one block the upper lanes are left unused, since narrower vectors are no cheaper.
    const unsigned width =
        std::min(vector->width(), std::max(half, TargetDescription::lanesInBlock(vector->bits())));
    vector = fold(build.slice(vector, 0, width), build.slice(vector, half, width));
  }
  return build.extract(vector, 0U);
}

Recipe *reduceLanes(Builder &build, ArrayRef<Recipe *> parts, Combiner combiner,
                    FastMathFlags math) {
  return reduceLanes(build, parts, [&](Recipe *first, Recipe *second) {
    return combine(build, combiner, first, second, math);
  });
}

} // namespace lanewise::vectorize
