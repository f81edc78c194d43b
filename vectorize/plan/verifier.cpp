#include "vectorize/plan/verifier.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool hasFittingTypes(const Recipe &recipe) {
  const auto operands = recipe.operands();
  const auto matchResult = [&](ArrayRef<Recipe *> values) {
    return all_of(values, [&](const Recipe *value) { return value->type() == recipe.type(); });
  };
  if (recipe.mask() && !recipe.mask()->type()->isIntOrIntVectorTy(1))
    return false;
  if (recipe.kind() == OpKind::Binary)
    return matchResult(operands);
  if (recipe.kind() == OpKind::Cast)
    return CastInst::castIsValid(static_cast<Instruction::CastOps>(infoOf(recipe.op()).instruction),
                                 operands[0]->type(), recipe.type());
  switch (recipe.op()) {
  case Op::Phi:
  case Op::Delay:
    return matchResult(operands);
  case Op::If:
  case Op::Break:
    return operands[0]->type()->isIntegerTy(1);
  case Op::Result:
    return matchResult(operands.drop_front());
  case Op::Select:
    return operands[0]->bits() == 1 && matchResult(operands.drop_front()) &&
           is_contained({1U, recipe.width()}, operands[0]->width());
  case Op::Compare:
  case Op::Shuffle:
    return operands[0]->type() == operands[1]->type();
  case Op::Load:
  case Op::Store:
  case Op::Offset:
    return operands[0]->type()->isPtrOrPtrVectorTy();
  default:
    return true;
  }
}

class Verifier {
public:
  explicit Verifier(const Plan &plan) : computed_(plan.size()), uses_(plan.size()) {
    for (const Recipe *recipe : recipesIn(plan.root()))
      for (const Recipe *input : recipe->inputs())
        ++uses_[input->id()];
  }

  Error verify(const Recipe &region) {
    for (const Recipe &recipe : region.body()) {
      if (const char *fault = faultIn(recipe))
        return createStringError("recipe " + Twine(recipe.id()) + " (" + infoOf(recipe.op()).name +
                                 ") " + fault);
      if (Error error = verify(recipe))
        return error;
      computed_.set(recipe.id());
    }
    return Error::success();
  }

private:
  bool isAvailable(const Recipe &user, unsigned index) const {
    const Recipe *value = user.operand(index);
    if (value->is(Op::LiveIn))
      return true;
    if (user.is(Op::Phi) && index == 1)
      return user.isInside(value->parent());
    if (user.is(Op::Phi) && value->parent() == user.parent())
      return false;
    const bool leavesRegion = user.is(Op::Result) && value->parent() == user.operand(0);
    return computed_.test(value->id()) && (leavesRegion || user.isInside(value->parent()));
  }

  static bool hasFittingOperandCount(const Recipe &recipe) {
    const auto count = std::ssize(recipe.operands());
    if (!recipe.is(Op::Result))
      return is_contained<std::int64_t>({OpInfo::variadic, count}, infoOf(recipe.op()).operands);
    if (count == 0 || !recipe.operand(0)->isRegion())
      return false;
    const Recipe *region = recipe.operand(0);
    const auto isBreak = [](const Recipe &inner) { return inner.is(Op::Break); };
    return count - 1 == (region->is(Op::If) ? 2 : count_if(region->body(), isBreak));
  }

  const char *faultIn(const Recipe &recipe) const {
    if (!hasFittingOperandCount(recipe))
      return "has the wrong number of operands";
    if ((recipe.is(Op::Phi) || recipe.is(Op::Break)) && !recipe.parent()->is(Op::Loop))
      return "is not directly in a loop";
    for (unsigned index = 0; index < recipe.inputs().size(); ++index)
      if (!isAvailable(recipe, index))
        return "uses a value that is not computed before it";
    if (recipe.users().size() != uses_[recipe.id()])
      return "lists other users than those in the plan";
    return hasFittingTypes(recipe) ? nullptr : "has an operand of the wrong type";
  }

  BitVector computed_;
  std::vector<unsigned> uses_;
};

} // namespace

Error verifyPlan(const Plan &plan) { return Verifier(plan).verify(*plan.root()); }

} // namespace lanewise::vectorize
