#include "vectorize/analysis/shapes.hpp"

#include "vectorize/plan/ranges.hpp"

#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

void addTerm(Address &address, Recipe *index, std::int64_t scale, unsigned depth) {
  // Constants are kept small enough that no product of two overflows.
  const auto small = [](const Recipe *value) -> std::optional<std::int64_t> {
    const APInt *number = value->integer();
    return number && number->isSignedIntN(31) ? std::optional(number->getSExtValue())
                                              : std::nullopt;
  };
  constexpr unsigned maxDepth = 6;
  const bool opens = index->bits() == 64 && depth < maxDepth && isInt<31>(scale);
  const auto right = index->kind() == OpKind::Binary ? small(index->operand(1)) : std::nullopt;
  if (opens && small(index) && isInt<62>(address.constant)) {
    address.constant += *small(index) * scale;
  } else if (opens && (index->is(Op::Add) || index->is(Op::Sub))) {
    addTerm(address, index->operand(0), scale, depth + 1);
    addTerm(address, index->operand(1), index->is(Op::Add) ? scale : -scale, depth + 1);
  } else if (opens && index->is(Op::Mul) && right) {
    addTerm(address, index->operand(0), scale * *right, depth + 1);
  } else if (opens && index->is(Op::Shl) && right && *right >= 0 && *right < 31) {
    addTerm(address, index->operand(0), scale * (std::int64_t{1} << *right), depth + 1);
  } else {
    address.terms.push_back({index, scale});
  }
}

} // namespace

void inferShapes(LoopPlan &plan) {
  SmallVector<Recipe *, 32> pending;
  const auto mark = [&](Recipe *recipe) {
    if (!std::exchange(recipe->varying, true))
      pending.push_back(recipe);
  };
  const auto recipes = recipesIn(plan.plan.root());
  for (Recipe *recipe : recipes)
    recipe->varying = false;
  for (Recipe *recipe : recipes)
    if (recipe->kind() == OpKind::Cycle || plan.serialCycleOf.contains(recipe) ||
        (recipe->is(Op::Phi) && recipe->parent() == plan.body))
      mark(recipe);
  while (!pending.empty()) {
    Recipe *recipe = pending.pop_back_val();
    if (recipe->is(Op::Break) && recipe->parent() != plan.body)
      mark(recipe->parent());
    // A mask says where a value is computed, not what it is.
    for (Recipe *user : recipe->users())
      if (is_contained(user->operands(), recipe))
        mark(user);
  }
}

Address Address::of(Recipe *pointer) {
  Address address;
  for (; pointer->is(Op::Offset); pointer = pointer->operand(0))
    addTerm(address, pointer->operand(1), pointer->details.scale, 0);
  address.base = pointer;
  return address;
}

bool Address::isStrided() const {
  const auto isRegular = [](const Recipe *part) {
    return !part->varying || (part->is(Op::Induction) && part->bits() == 64);
  };
  return isRegular(base) && all_of(terms, [&](const Term &term) { return isRegular(term.index); });
}

std::optional<std::int64_t> Address::stride() const {
  if (!isStrided())
    return std::nullopt;
  std::int64_t total = 0;
  const Term pointer{base, 1};
  for (const Term &term : concat<const Term>(ArrayRef(pointer), terms)) {
    if (!term.index->varying)
      continue;
    const APInt *step = term.index->operand(1)->integer();
    if (!step || !step->isSignedIntN(28) || !isInt<28>(term.scale))
      return std::nullopt;
    total += step->getSExtValue() * term.scale;
  }
  return total;
}

const Address::Term *Address::varyingTerm() const {
  const auto varies = [](const Term &term) { return term.index->varying; };
  return !base->varying && count_if(terms, varies) == 1 ? find_if(terms, varies) : nullptr;
}

std::optional<Table> tableOf(const LoopPlan &plan, const Recipe *load) {
  const Address address = Address::of(load->operand(0));
  if (!address.base->value || address.terms.size() != 1)
    return std::nullopt;
  const auto [index, scale] = address.terms.front();
  APInt inside(64, 0);
  const DataLayout &layout = plan.analyses.layout;
  const Value *object =
      address.base->value->stripAndAccumulateConstantOffsets(layout, inside, false);
  bool mayBeNull = false;
  bool mayBeFreed = false;
  const auto size = static_cast<std::int64_t>(
      object->getPointerDereferenceableBytes(layout, mayBeNull, mayBeFreed));
  if (mayBeNull || scale <= 0 || !inside.isSignedIntN(32))
    return std::nullopt;

  const std::int64_t origin = inside.getSExtValue() + address.constant;
  const std::int64_t firstInside = divideCeilSigned(-origin, scale);
  const std::int64_t lastInside = divideFloorSigned(size - load->bits() / 8 - origin, scale);
  const ConstantRange range = Ranges().of(index);
  const std::int64_t lowest = range.getSignedMin().getSExtValue();
  const std::int64_t highest = range.getSignedMax().getSExtValue();
  const bool boundsIndex = lowest >= firstInside && highest <= lastInside;

  const auto *global = dyn_cast<GlobalVariable>(object);
  const std::int64_t first = std::max(lowest, firstInside);
  const std::int64_t last = std::min(highest, lastInside);
  if (first > last)
    return std::nullopt;
  return Table{address.base,
               first,
               address.constant + first * scale,
               last - first + 1,
               boundsIndex,
               !boundsIndex && !(global && global->hasDefinitiveInitializer())};
}

Recipe *unextended(Recipe *value) {
  while (value->isExtension())
    value = value->operand(0);
  return value;
}

} // namespace lanewise::vectorize
