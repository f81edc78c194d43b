#include "vectorize/plan/builder.hpp"

#include <llvm/ADT/Hashing.h>

using namespace llvm;

namespace lanewise::vectorize {

Builder::Builder(Plan &plan, const DataLayout &layout) : plan_(plan), layout_(layout) {
  moveTo(plan.root());
}

IntegerType *Builder::intType(unsigned bits) const {
  return IntegerType::get(plan_.context(), bits);
}

Type *Builder::shapedLike(Type *lane, const Recipe *like) {
  return like->type()->isVectorTy() ? FixedVectorType::get(lane, like->width()) : lane;
}

void Builder::moveTo(Recipe *region, Recipe *next) {
  // What was built so far may lie after the new place.
  shared_.clear();
  scopes_.clear();
  for (; region; next = region, region = region->parent())
    scopes_.insert(scopes_.begin(), {region, next});
}

Recipe *Builder::ahead(Recipe *loop, function_ref<Recipe *()> build) {
  const auto saved = scopes_;
  while (scopes_.pop_back_val().region != loop) {
  }
  scopes_.back().next = loop;
  Recipe *value = build();
  scopes_ = saved;
  return value;
}

bool Builder::isInScope(const Recipe *recipe) const {
  return recipe->is(Op::LiveIn) ||
         any_of(scopes_, [&](const Scope &scope) { return scope.region == recipe->parent(); });
}

Recipe *Builder::append(Op op, Type *type, ArrayRef<Recipe *> operands, const Details &details) {
  Recipe *recipe = plan_.create(op, type, operands, details);
  recipe->moveTo(region(), scopes_.back().next);
  return recipe;
}

void Builder::place(Recipe *recipe) {
  Scope place = scopes_.back();
  for (size_t depth = scopes_.size() - 1; depth > 0; --depth) {
    Recipe *inner = scopes_[depth].region;
    if (any_of(recipe->operands(), [&](Recipe *operand) { return operand->parent() == inner; }))
      break;
    if (inner->is(Op::Loop))
      place = {inner->parent(), inner};
  }
  recipe->moveTo(place.region, place.next);
}

Recipe *Builder::make(Op op, Type *type, ArrayRef<Recipe *> operands, const Details &details) {
  if (Recipe *folded = fold(op, type, operands, details))
    return folded;
  // The top bit stays clear of the map's reserved keys.
  const size_t hash = hash_combine(op, type, operands, details.code, details.lanes) >> 1;
  auto &bucket = shared_[hash];
  for (Recipe *known : reverse(bucket))
    if (known->is(op) && known->type() == type && known->inputs() == operands &&
        known->details.code == details.code && known->details.scale == details.scale &&
        known->details.lanes == details.lanes && !(known->details.math != details.math) &&
        known->details.nonNegative == details.nonNegative &&
        known->details.disjoint == details.disjoint && isInScope(known))
      return known;
  Recipe *recipe = plan_.create(op, type, operands, details);
  if (recipe->isSpeculatable()) {
    place(recipe);
    bucket.push_back(recipe);
  } else {
    recipe->moveTo(region(), scopes_.back().next);
  }
  return recipe;
}

Recipe *Builder::openLoop(Recipe *mask) {
  Recipe *loop = append(Op::Loop, voidType(), {});
  loop->setMask(mask);
  scopes_.push_back({loop, nullptr});
  return loop;
}

Recipe *Builder::phi(Recipe *loop, Recipe *initial) {
  Recipe *phi = plan_.create(Op::Phi, initial->type(), {initial});
  const auto first = find_if(loop->body(), [](Recipe &recipe) { return !recipe.is(Op::Phi); });
  phi->moveTo(loop, first == loop->body().end() ? nullptr : &*first);
  return phi;
}

Recipe *Builder::result(Recipe *region, ArrayRef<Recipe *> values) {
  if (all_equal(values) && !values.front()->isInside(region))
    return values.front();
  Recipe *result = plan_.create(Op::Result, values.front()->type(), {region});
  for (Recipe *value : values) {
    result->addOperand(value);
    result->varying |= value->varying;
  }
  result->moveTo(region->parent(), region->next());
  return result;
}

Recipes Builder::when(Recipe *condition, ArrayRef<Recipe *> otherwise,
                      function_ref<Recipes()> build, double frequency) {
  if (!condition || condition->isAllOnes())
    return build();
  if (condition->isZero())
    return Recipes(otherwise);
  Recipe *branch = append(Op::If, voidType(), {condition});
  branch->frequency = frequency;
  scopes_.push_back({branch, nullptr});
  Recipes values = build();
  close();
  for (auto [value, fallback] : zip_equal(values, otherwise))
    value = result(branch, {value, fallback});
  return values;
}

Recipes Builder::rarely(Recipe *condition, ArrayRef<Recipe *> otherwise,
                        function_ref<Recipes()> build) {
  const Recipe *outside = region();
  const auto marked = [&] {
    region()->details.isRare |= region() != outside;
    return build();
  };
  return when(condition, otherwise, marked, /*frequency=*/0);
}

Recipe *Builder::integer(Type *type, std::int64_t value) {
  const APInt wide(64, value, /*isSigned=*/true);
  return plan_.liveIn(ConstantInt::get(type, wide.sextOrTrunc(type->getScalarSizeInBits())));
}

Recipe *Builder::integers(unsigned bits, unsigned width, function_ref<std::int64_t(int)> valueOf) {
  SmallVector<Constant *, 64> lanes;
  for (unsigned lane = 0; lane < width; ++lane)
    lanes.push_back(integer(intType(bits), valueOf(lane))->constant());
  return plan_.liveIn(ConstantVector::get(lanes));
}

Recipe *Builder::constants(ArrayRef<std::uint8_t> bytes) {
  return make(Op::Constants, PointerType::get(plan_.context(), 0),
              {plan_.liveIn(ConstantDataArray::get(plan_.context(), bytes))});
}

Recipe *Builder::scratch(std::int64_t bytes) {
  return append(Op::Scratch, PointerType::get(plan_.context(), 0), {}, {.scale = bytes});
}

Recipe *Builder::binary(Op op, Recipe *left, Recipe *right, FastMathFlags math) {
  if (left->constant() && Instruction::isCommutative(infoOf(op).instruction))
    std::swap(left, right);
  return make(op, left->type(), {left, right}, {.math = math});
}

Recipe *Builder::negate(Recipe *value) {
  return value->type()->isFPOrFPVectorTy() ? make(Op::FNeg, value->type(), {value})
                                           : sub(zero(value->type()), value);
}

Recipe *Builder::cast(Op op, Recipe *value, Type *lane) {
  return make(op, shapedLike(lane, value), {value});
}

Recipe *Builder::resize(Recipe *value, unsigned bits, bool isSigned) {
  const Op extension = isSigned ? Op::SExt : Op::ZExt;
  return cast(bits < value->bits() ? Op::Trunc : extension, value, intType(bits));
}

Recipe *Builder::compare(CmpInst::Predicate predicate, Recipe *left, Recipe *right) {
  return make(Op::Compare, shapedLike(intType(1), left), {left, right}, {.code = predicate});
}

Recipe *Builder::differs(Recipe *left, Recipe *right) {
  Type *bits = left->type()->isPointerTy() ? left->type() : intType(left->bits());
  left = bitCast(left, bits);
  return freeze(compare(CmpInst::ICMP_NE, left, bitCast(right, bits)));
}

Recipe *Builder::select(Recipe *condition, Recipe *taken, Recipe *otherwise) {
  return condition ? make(Op::Select, taken->type(), {condition, taken, otherwise}) : taken;
}

Recipe *Builder::offset(Recipe *pointer, Recipe *index, std::int64_t scale) {
  Type *type = pointer->type()->isVectorTy() ? pointer->type() : shapedLike(pointer->type(), index);
  return make(Op::Offset, type, {pointer, index}, {.scale = scale});
}

Recipe *Builder::intrinsic(Intrinsic::ID id, ArrayRef<Recipe *> operands, Type *type) {
  return make(Op::Intrinsic, type ? type : operands.front()->type(), operands, {.code = id});
}

Recipe *Builder::both(Recipe *first, Recipe *second) {
  if (!first || !second)
    return first ? first : second;
  return select(first, second, zero(first->type()));
}

Recipe *Builder::either(Recipe *first, Recipe *second) {
  return first && second ? select(first, integer(first->type(), -1), second) : nullptr;
}

Recipe *Builder::any(Recipe *mask) {
  if (!mask || !mask->type()->isVectorTy())
    return mask;
  return mask->is(Op::Splat) ? mask->operand(0) : isNonZero(maskBits(mask));
}

Recipe *Builder::count(Recipe *mask) {
  return intrinsic(Intrinsic::ctpop, {resize(maskBits(mask), 64)});
}

Recipe *Builder::load(Type *type, Recipe *address, Recipe *mask, const Details &details) {
  Recipe *load = append(Op::Load, type, {address}, details);
  load->setMask(mask);
  return load;
}

Recipe *Builder::store(Recipe *address, Recipe *value, Recipe *mask, const Details &details) {
  Recipe *store = append(Op::Store, voidType(), {address, value}, details);
  store->setMask(mask);
  return store;
}

Recipe *Builder::splat(Recipe *scalar, unsigned width) {
  if (const unsigned lanes = scalar->width(); scalar->type()->isVectorTy())
    return shuffle(scalar, nullptr, lanes * width, [&](unsigned lane) { return lane % lanes; });
  return make(Op::Splat, FixedVectorType::get(scalar->type(), width), {scalar});
}

Recipe *Builder::shuffle(Recipe *first, Recipe *second, ArrayRef<int> lanes) {
  Type *type = FixedVectorType::get(first->type()->getScalarType(), lanes.size());
  return make(Op::Shuffle, type, {first, second ? second : poison(first->type())},
              {.lanes = lanes});
}

Recipe *Builder::shuffle(Recipe *first, Recipe *second, unsigned width,
                         function_ref<int(int)> pick) {
  SmallVector<int, 64> lanes;
  for (unsigned lane = 0; lane < width; ++lane)
    lanes.push_back(pick(lane));
  return shuffle(first, second, lanes);
}

Recipe *Builder::slice(Recipe *vector, unsigned start, unsigned width) {
  return shuffle(vector, nullptr, width, [&](unsigned lane) {
    return start + lane < vector->width() ? static_cast<int>(start + lane) : -1;
  });
}

Recipe *Builder::reversed(Recipe *vector) {
  const unsigned width = vector->width();
  return shuffle(vector, nullptr, width, [&](int lane) { return width - 1 - lane; });
}

Recipe *Builder::concat(ArrayRef<Recipe *> vectors) {
  if (vectors.size() == 1)
    return vectors.front();
  const size_t half = PowerOf2Ceil(vectors.size()) / 2;
  Recipe *low = concat(vectors.take_front(half));
  Recipe *high = concat(vectors.drop_front(half));
  return shuffle(low, slice(high, 0, low->width()), low->width() + high->width(),
                 [](int lane) { return lane; });
}

Recipe *Builder::extract(Recipe *vector, Recipe *lane) {
  return make(Op::Extract, vector->type()->getScalarType(), {vector, lane});
}

Recipe *Builder::vectorOf(ArrayRef<Recipe *> scalars) {
  Recipe *vector = poison(FixedVectorType::get(scalars.front()->type(), scalars.size()));
  for (auto [lane, scalar] : enumerate(scalars))
    vector = make(Op::Insert, vector->type(), {vector, scalar, index(lane)});
  return vector;
}

} // namespace lanewise::vectorize
