#include "vectorize/plan/plan.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {

unsigned laneBits(const Type *type) {
  constexpr unsigned pointerBits = 64;
  return type->isPtrOrPtrVectorTy() ? pointerBits : type->getScalarSizeInBits();
}

unsigned Recipe::width() const {
  const auto *vector = dyn_cast<FixedVectorType>(type_);
  return vector ? vector->getNumElements() : 1;
}

unsigned Recipe::bits() const { return laneBits(type_); }

void Recipe::dropUse(Recipe *user) {
  // The latest users go first, so searching from the back keeps erasing a whole plan linear.
  *find(reverse(users_), user) = users_.back();
  users_.pop_back();
}

void Recipe::addOperand(Recipe *value) {
  inputs_.insert(inputs_.end() - (masked_ ? 1 : 0), value);
  value->users_.push_back(this);
}

void Recipe::setOperand(unsigned index, Recipe *value) {
  inputs_[index]->dropUse(this);
  inputs_[index] = value;
  value->users_.push_back(this);
}

void Recipe::setMask(Recipe *mask) {
  if (masked_)
    inputs_.pop_back_val()->dropUse(this);
  masked_ = false;
  if (mask && !mask->isAllOnes()) {
    addOperand(mask);
    masked_ = true;
  }
}

void Recipe::replaceAllUsesWith(Recipe *replacement) {
  while (replacement != this && !users_.empty()) {
    Recipe *user = users_.back();
    user->setOperand(find(user->inputs_, this) - user->inputs_.begin(), replacement);
  }
}

bool Recipe::isInside(const Recipe *region) const {
  for (const Recipe *outer = parent_; outer; outer = outer->parent_)
    if (outer == region)
      return true;
  return false;
}

Recipe *Recipe::next() {
  const auto following = std::next(getIterator());
  return following == parent_->body_.end() ? nullptr : &*following;
}

void Recipe::moveTo(Recipe *region, Recipe *next) {
  if (next == this)
    return;
  if (parent_)
    parent_->body_.remove(*this);
  parent_ = region;
  region->body_.insert(next ? next->getIterator() : region->body_.end(), *this);
}

void Recipe::erase() {
  for (Recipe *input : inputs_)
    input->dropUse(this);
  inputs_.clear();
  masked_ = false;
  if (parent_)
    parent_->body_.remove(*this);
  parent_ = nullptr;
}

bool Recipe::isSpeculatable() const {
  if (details.floats || isVoidCall())
    return details.floats;
  if (isDivision()) {
    const APInt *divisor = operand(1)->integer();
    return divisor && !divisor->isZero() && (is(Op::UDiv) || is(Op::URem) || !divisor->isAllOnes());
  }
  return kind() != OpKind::Structure && kind() != OpKind::Memory && kind() != OpKind::Cycle &&
         !is(Op::Call);
}

const APInt *Recipe::integer() const {
  const Constant *lane = constant();
  if (lane && type_->isVectorTy())
    lane = lane->getSplatValue();
  const auto *number = dyn_cast_or_null<ConstantInt>(lane);
  return number ? &number->getValue() : nullptr;
}

Plan::Plan(LLVMContext &context)
    : context_(context), root_(create(Op::If, Type::getVoidTy(context))) {}

Recipe *Plan::create(Op op, Type *type, ArrayRef<Recipe *> operands, const Details &details) {
  auto *recipe = new (recipes_.Allocate()) Recipe(op, type, size_++);
  recipe->details = details;
  if (!details.lanes.empty())
    recipe->details.lanes = ArrayRef(details.lanes).copy(details_);
  recipe->details.symbol = details.symbol.copy(details_);
  recipe->varying = recipe->kind() == OpKind::Cycle;
  for (Recipe *operand : operands) {
    recipe->addOperand(operand);
    recipe->varying |= operand->varying;
  }
  return recipe;
}

Recipe *Plan::liveIn(Value *value) {
  Recipe *&recipe = liveIns_[value];
  if (!recipe) {
    recipe = create(Op::LiveIn, value->getType());
    recipe->value = value;
  }
  return recipe;
}

Recipe *Plan::liveIn(const SCEV *expression) {
  if (const auto *number = dyn_cast<SCEVConstant>(expression))
    return liveIn(number->getValue());
  if (const auto *unknown = dyn_cast<SCEVUnknown>(expression))
    return liveIn(unknown->getValue());
  Recipe *&recipe = liveIns_[expression];
  if (!recipe) {
    recipe = create(Op::LiveIn, expression->getType());
    recipe->expression = expression;
  }
  return recipe;
}

Recipe *Plan::liveIn(const SCEVPredicate *condition) {
  Recipe *&recipe = liveIns_[condition];
  if (!recipe) {
    recipe = create(Op::LiveIn, Type::getInt1Ty(context_));
    recipe->condition = condition;
  }
  return recipe;
}

void Plan::prune(ArrayRef<Recipe *> kept) {
  const auto recipes = recipesIn(root_);
  BitVector needed(size_);
  SmallVector<Recipe *, 32> pending(kept);
  for (Recipe *recipe : recipes)
    if (is_contained({Op::Store, Op::Copy, Op::SetFloatState, Op::Yield}, recipe->op()) ||
        recipe->isVoidCall())
      pending.push_back(recipe);
  while (!pending.empty()) {
    Recipe *recipe = pending.pop_back_val();
    if (needed.test(recipe->id()))
      continue;
    needed.set(recipe->id());
    append_range(pending, recipe->inputs());
    if (recipe->parent())
      pending.push_back(recipe->parent());
    if (recipe->is(Op::Loop))
      for (Recipe &inner : recipe->body())
        if (inner.is(Op::Break))
          pending.push_back(&inner);
  }
  for (Recipe *recipe : reverse(recipes))
    if (!needed.test(recipe->id()))
      recipe->erase();
}

namespace {

void collect(Recipe *region, SmallVectorImpl<Recipe *> &found) {
  for (Recipe &recipe : region->body()) {
    found.push_back(&recipe);
    collect(&recipe, found);
  }
}

} // namespace

SmallVector<Recipe *, 32> recipesIn(Recipe *region) {
  SmallVector<Recipe *, 32> found;
  collect(region, found);
  return found;
}

} // namespace lanewise::vectorize
