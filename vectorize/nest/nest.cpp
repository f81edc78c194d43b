#include "vectorize/nest/nest.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

bool isStatement(const Recipe *recipe) {
  return recipe->is(Op::Loop) || recipe->isVoidCall() ||
         (isAccess(recipe) && !recipe->details.floats);
}

/// A step that is not a constant is a factor of the index.
Recipe *counterIn(const Recipe *offset) {
  Recipe *index = offset->operand(1);
  return index->is(Op::Mul) ? index->operand(0) : index;
}

} // namespace

Recipes phisOf(Recipe *loop) {
  return filter_to_vector<4>(make_pointer_range(loop->body()),
                             [](const Recipe *recipe) { return recipe->is(Op::Phi); });
}

std::optional<std::int64_t> knownCountOf(const Recipe *loop) {
  const APInt *end = endOf(loop)->integer();
  return end && firstOf(loop)->isZero() && end->isIntN(48) ? end->trySExtValue() : std::nullopt;
}

bool rangeFollows(const Recipe *loop, const Recipe *outer) {
  return reachedFrom({firstOf(loop), endOf(loop)}).contains(counterOf(outer));
}

Recipes statementsOf(Recipe *region) {
  return filter_to_vector<4>(make_pointer_range(region->body()), isStatement);
}

Recipes statementsIn(Statements body) {
  Recipes statements;
  for (Recipe *statement : body) {
    statements.push_back(statement);
    append_range(statements, statementsIn(statementsOf(statement)));
  }
  return statements;
}

Recipes statementsIn(Statements body, Op op) {
  return filter_to_vector<4>(statementsIn(body), [&](const Recipe *each) { return each->is(op); });
}

SetVector<Recipe *> reachedFrom(ArrayRef<Recipe *> recipes,
                                function_ref<bool(const Recipe *)> stops) {
  SetVector<Recipe *> reached(recipes.begin(), recipes.end());
  for (size_t next = 0; next < reached.size(); ++next) {
    Recipe *recipe = reached[next];
    if (stops && stops(recipe))
      continue;
    reached.insert_range(recipe->operands().drop_front(isAccess(recipe) || recipe->is(Op::Result)));
    if (isAccess(recipe))
      for (Recipe *part = recipe->operand(0); part->is(Op::Offset); part = part->operand(0))
        reached.insert(counterIn(part));
    if (recipe->is(Op::Loop))
      reached.insert_range(
          concat<Recipe *const>(statementsOf(recipe), phisOf(recipe), resultsOf(recipe)));
  }
  return reached;
}

SetVector<Recipe *> usedBy(Recipe *loop) {
  Recipes roots = statementsOf(loop);
  for (const Recipe *value : concat<Recipe *const>(phisOf(loop), resultsOf(loop)))
    roots.push_back(value->operand(1));
  return reachedFrom(
      roots, [](const Recipe *recipe) { return recipe->is(Op::Phi) || recipe->is(Op::Result); });
}

Recipes workOf(Recipe *loop) {
  SetVector<Recipe *> changing;
  changing.insert(counterOf(loop));
  changing.insert_range(concat<Recipe *const>(phisOf(loop), statementsOf(loop)));
  for (size_t next = 0; next < changing.size(); ++next)
    for (Recipe *user : changing[next]->users())
      if (user->kind() != OpKind::Structure)
        changing.insert(user);
  return filter_to_vector<4>(usedBy(loop), [&](Recipe *recipe) {
    return recipe->kind() != OpKind::Structure && changing.contains(recipe);
  });
}

bool isCostly(const Recipe *recipe) {
  if (recipe->is(Op::Intrinsic))
    return !is_contained<Intrinsic::ID>(
        {Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs, Intrinsic::copysign,
         Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::minimumnum, Intrinsic::maximumnum,
         Intrinsic::abs, Intrinsic::smin, Intrinsic::smax, Intrinsic::umin, Intrinsic::umax,
         Intrinsic::sadd_sat, Intrinsic::uadd_sat, Intrinsic::ssub_sat, Intrinsic::usub_sat,
         Intrinsic::ctpop, Intrinsic::fshl},
        recipe->details.code);
  return recipe->isDivision() || is_contained({Op::FDiv, Op::FRem, Op::Call}, recipe->op());
}

Recipes accessesIn(Statements body) { return filter_to_vector<4>(reachedFrom(body), isAccess); }

std::optional<std::int64_t> signedStrideOf(const Recipe *access, const Recipe *loop) {
  for (Recipe *part = access->operand(0); part->is(Op::Offset); part = part->operand(0))
    if (counterIn(part) == counterOf(loop))
      return part->operand(1)->is(Op::Mul) ? std::nullopt : std::optional(part->details.scale);
  return 0;
}

std::optional<std::int64_t> knownStrideOf(const Recipe *access, const Recipe *loop) {
  const auto bytes = signedStrideOf(access, loop);
  return bytes ? std::optional(std::abs(*bytes)) : std::nullopt;
}

Stride strideOf(const Recipe *access, const Recipe *loop) {
  const auto bytes = knownStrideOf(access, loop);
  if (bytes == 0)
    return Stride::None;
  return bytes == bytesOf(access) ? Stride::Unit : Stride::Other;
}

} // namespace lanewise::vectorize::nest
