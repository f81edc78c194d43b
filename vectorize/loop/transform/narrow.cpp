// C widens every small integer to int. This puts each extension off for as long as it can:
//
//     add i32 (zext i8 a), (zext i8 b)        zext (add i16 (zext a), (zext b))
//
// An operation is narrowed when its operands and result fit, or when it wraps and its users read
// only low bits. It never gets narrower than its operands were, so no truncation is added.
#include "vectorize/loop/transform/narrow.hpp"

#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/ranges.hpp"

#include <llvm/IR/Instructions.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool wraps(const Recipe *recipe) {
  return is_contained({Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Select},
                      recipe->op());
}

bool isShift(const Recipe *recipe) {
  return is_contained({Op::Shl, Op::LShr, Op::AShr}, recipe->op());
}

class Narrower {
public:
  explicit Narrower(LoopPlan &plan) : plan_(plan), build_(plan.builder) {}

  void run() {
    const auto recipes = recipesIn(plan_.body);
    for (const Recipe *recipe : reverse(recipes))
      if (recipe->type()->isIntegerTy())
        demanded_[recipe] = computeDemanded(recipe);
    // Ahead of the rest, which would take their sums apart.
    for (Recipe *recipe : recipes) {
      build_.moveBefore(recipe);
      if (Recipe *average = recipe->varying && !plan_.serialCycleOf.contains(recipe)
                                ? asAverage(recipe)
                                : nullptr)
        recipe->replaceAllUsesWith(average);
    }
    for (Recipe *recipe : recipes) {
      if (!recipe->varying || recipe->operands().empty() || plan_.serialCycleOf.contains(recipe) ||
          !recipe->operands().back()->type()->isIntegerTy())
        continue;
      build_.moveBefore(recipe);
      if (Recipe *narrow = rewrite(recipe); narrow && narrow != recipe)
        recipe->replaceAllUsesWith(narrow);
    }
    plan_.prune();
  }

private:
  /// How many low bits of the value its users read.
  unsigned computeDemanded(const Recipe *recipe) const {
    unsigned most = recipe->users().empty() ? recipe->bits() : 0;
    for (const Recipe *user : recipe->users()) {
      const unsigned passed = demanded_.lookup_or(user, recipe->bits());
      const APInt *constant =
          user->kind() == OpKind::Binary ? user->operand(1)->integer() : nullptr;
      unsigned needed = recipe->bits();
      if (user->is(Op::And) && constant)
        needed = std::min(passed, constant->getActiveBits());
      else if (wraps(user) || user->is(Op::Trunc) || user->isExtension() ||
               (user->is(Op::Shl) && constant))
        needed = passed;
      else if (isShift(user) && constant)
        needed = passed + constant->getLimitedValue(recipe->bits());
      most = std::max(most, needed);
    }
    return std::min(most, recipe->bits());
  }

  /// The size that a value has at no cost.
  static unsigned naturalBits(const Recipe *value) {
    const bool choosesConstants =
        value->is(Op::Select) && value->operand(1)->constant() && value->operand(2)->constant();
    if (!value->varying || value->is(Op::Induction) || choosesConstants)
      return 0;
    return value->isExtension() ? value->operand(0)->bits() : value->bits();
  }

  /// Below this size, the CPU has no such instruction.
  unsigned leastBits(const Recipe *recipe) const {
    if (plan_.analyses.target.neon)
      return 8;
    if (isShift(recipe) && recipe->operand(1)->varying)
      return plan_.analyses.target.maskRegisters ? 16 : 32;
    return recipe->is(Op::Mul) || recipe->isDivision() ? 16 : 8;
  }

  /// Whether they all fit with a sign extension, or else without one; nothing if neither.
  std::optional<bool> signOfFit(ArrayRef<Recipe *> values, unsigned bits) {
    for (const bool isSigned : {false, true})
      if (all_of(values, [&](const Recipe *value) { return ranges_.fits(value, bits, isSigned); }))
        return isSigned;
    return std::nullopt;
  }

  Recipe *remake(const Recipe *recipe, Op op, unsigned code, unsigned bits, bool isSigned) {
    Recipes operands;
    for (Recipe *operand : recipe->operands())
      operands.push_back(operand->bits() > bits ? build_.resize(operand, bits) : operand);
    if (op == Op::Compare)
      return build_.make(op, recipe->type(), operands, {.code = code});
    Recipe *narrow = build_.make(
        op, build_.intType(bits), operands,
        {.code = code, .disjoint = recipe->details.disjoint, .origin = recipe->details.origin});
    if (narrow->isDivision() && !narrow->isSpeculatable())
      narrow->setMask(recipe->mask());
    return build_.resize(narrow, recipe->bits(), isSigned);
  }

  Recipe *narrowWrapping(Recipe *recipe, unsigned bits) {
    const auto isSigned = signOfFit(recipe, bits);
    if (!isSigned && demanded_[recipe] > bits)
      return nullptr;
    return remake(recipe, recipe->op(), 0, bits, isSigned.value_or(false));
  }

  Recipe *narrowShift(Recipe *shift, unsigned bits) {
    const APInt furthest = ranges_.of(shift->operand(1)).getUnsignedMax();
    if (furthest.uge(bits))
      return nullptr;
    if (shift->is(Op::Shl))
      return narrowWrapping(shift, bits);
    const auto isSigned = signOfFit(shift->operand(0), bits);
    if (isSigned == false || demanded_[shift] + furthest.getZExtValue() <= bits)
      return remake(shift, Op::LShr, 0, bits, false);
    // A logical shift differs only in the bits that it shifts in.
    const bool asArithmetic =
        shift->is(Op::AShr) || demanded_[shift] + furthest.getZExtValue() <= shift->bits();
    return isSigned && asArithmetic ? remake(shift, Op::AShr, 0, bits, true) : nullptr;
  }

  Recipe *narrowDivision(Recipe *division, unsigned bits) {
    const bool isQuotient = division->is(Op::UDiv) || division->is(Op::SDiv);
    if (signOfFit(division->operands(), bits) == false)
      return remake(division, isQuotient ? Op::UDiv : Op::URem, 0, bits, false);
    // With a bit to spare, the smallest dividend over -1 does not overflow.
    const bool isSigned = division->is(Op::SDiv) || division->is(Op::SRem);
    const bool fits = ranges_.fits(division->operand(0), bits - 1, true) &&
                      ranges_.fits(division->operand(1), bits, true);
    return isSigned && fits ? remake(division, division->op(), 0, bits, true) : nullptr;
  }

  /// Comparisons, minima and maxima. A sign extension keeps both the signed and the unsigned order.
  Recipe *narrowOrdered(Recipe *recipe, CmpInst::Predicate predicate, unsigned bits) {
    const auto isSigned = signOfFit(recipe->operands(), bits);
    if (!isSigned)
      return nullptr;
    if (!*isSigned)
      predicate = ICmpInst::getUnsignedPredicate(predicate);
    if (recipe->is(Op::Compare))
      return remake(recipe, Op::Compare, predicate, bits, false);
    return build_.resize(combine(build_, *combinerThatWinsOn(predicate),
                                 build_.resize(recipe->operand(0), bits),
                                 build_.resize(recipe->operand(1), bits)),
                         recipe->bits(), *isSigned);
  }

  Recipe *narrowTo(Recipe *recipe, unsigned bits) {
    if (wraps(recipe))
      return narrowWrapping(recipe, bits);
    if (isShift(recipe))
      return narrowShift(recipe, bits);
    if (recipe->isDivision())
      return narrowDivision(recipe, bits);
    if (recipe->is(Op::Compare))
      return narrowOrdered(recipe, recipe->predicate(), bits);
    if (const auto combiner = combinerOf(recipe); combiner && winningPredicate(*combiner))
      return narrowOrdered(recipe, *winningPredicate(*combiner), bits);
    if (recipe->is(Intrinsic::abs) && ranges_.fits(recipe->operand(0), bits, true))
      return build_.resize(
          build_.intrinsic(Intrinsic::abs,
                           {build_.resize(recipe->operand(0), bits), build_.boolean(false)}),
          recipe->bits());
    return nullptr;
  }

  /// The operands of `value` at their natural size, if it is `op` on two values that fit in it
  /// and does not wrap.
  std::optional<std::pair<Recipe *, Recipe *>> exactOperands(Recipe *value, Op op, bool isSigned) {
    if (value->isExtension() && (op == Op::Add ? value->is(Op::ZExt) : value->is(Op::SExt)))
      value = value->operand(0);
    if (!value->is(op))
      return std::nullopt;
    const unsigned bits = std::max(naturalBits(value->operand(0)), naturalBits(value->operand(1)));
    const auto fits = [&](const Recipe *operand) { return ranges_.fits(operand, bits, isSigned); };
    if (bits < 8 || bits + 2 > value->bits() || !all_of(value->operands(), fits))
      return std::nullopt;
    return std::pair(build_.resize(value->operand(0), bits),
                     build_.resize(value->operand(1), bits));
  }

  Recipe *distance(Recipe *a, Recipe *b, bool isSigned) {
    return build_.sub(combine(build_, isSigned ? Combiner::SMax : Combiner::UMax, a, b),
                      combine(build_, isSigned ? Combiner::SMin : Combiner::UMin, a, b));
  }

  /// a > b ? a - b : b - a.
  Recipe *asDistance(Recipe *select) {
    const Recipe *test = select->operand(0);
    if (!test->is(Op::Compare) || !CmpInst::isIntPredicate(test->predicate()) ||
        ICmpInst::isEquality(test->predicate()))
      return nullptr;
    const bool isSigned = CmpInst::isSigned(test->predicate());
    const auto taken = exactOperands(select->operand(1), Op::Sub, isSigned);
    const auto other = exactOperands(select->operand(2), Op::Sub, isSigned);
    std::pair larger(test->operand(0), test->operand(1));
    if (ICmpInst::isLT(test->predicate()) || ICmpInst::isLE(test->predicate()))
      std::swap(larger.first, larger.second);
    if (taken != larger || other != std::pair(larger.second, larger.first))
      return nullptr;
    return build_.resize(distance(larger.first, larger.second, isSigned), select->bits());
  }

  /// `bits` bits of the value from bit `start` on, if it is pieced together from values no wider.
  /// A negative start shifts zeros in.
  Recipe *fieldOf(Recipe *value, int start, unsigned bits, unsigned depth = 0) {
    constexpr unsigned maxDepth = 8;
    const int size = bits;
    if (start <= -size || std::cmp_greater_equal(start, ranges_.of(value).getActiveBits()))
      return build_.zero(build_.intType(bits));
    if (value->bits() <= bits || value->integer()) {
      Recipe *moved = start > 0 ? build_.binary(Op::LShr, value, start) : value;
      return build_.binary(Op::Shl, build_.resize(moved, bits), std::max(-start, 0));
    }
    if (depth == maxDepth)
      return nullptr;
    if (value->is(Op::ZExt))
      return fieldOf(value->operand(0), start, bits, depth + 1);
    const APInt *amount = value->is(Op::Shl) ? value->operand(1)->integer() : nullptr;
    if (amount && ranges_.of(value->operand(0)).getActiveBits() + amount->getLimitedValue(64) <=
                      value->bits())
      return fieldOf(value->operand(0), start - static_cast<int>(amount->getZExtValue()), bits,
                     depth + 1);
    if (!is_contained({Op::And, Op::Or, Op::Xor}, value->op()) && !value->details.disjoint)
      return nullptr;
    Recipe *left = fieldOf(value->operand(0), start, bits, depth + 1);
    Recipe *right = left ? fieldOf(value->operand(1), start, bits, depth + 1) : nullptr;
    return right ? build_.binary(value->details.disjoint ? Op::Or : value->op(), left, right)
                 : nullptr;
  }

  /// A byte that is cut out of a word that was put together from bytes.
  Recipe *asField(Recipe *recipe) {
    constexpr unsigned bits = 8;
    const APInt *start = recipe->is(Op::LShr) ? recipe->operand(1)->integer() : nullptr;
    if (!start || recipe->bits() <= bits || start->uge(recipe->bits()) ||
        (demanded_[recipe] > bits && !ranges_.fits(recipe, bits, false)))
      return nullptr;
    Recipe *field = fieldOf(recipe->operand(0), start->getZExtValue(), bits);
    return field ? build_.resize(field, recipe->bits()) : nullptr;
  }

  /// Half of a sum, rounded either way, from the bits that its terms share and those that differ.
  Recipe *asAverage(Recipe *half) {
    if ((!half->is(Op::LShr) && !half->is(Op::AShr)) || !half->operand(1)->isOne() ||
        !half->operand(0)->is(Op::Add))
      return nullptr;
    Recipes terms;
    for (Recipe *part : half->operand(0)->operands())
      append_range(terms, part->is(Op::Add) ? part->operands() : ArrayRef(part));
    auto *one = find_if(terms, std::mem_fn(&Recipe::isOne));
    const bool roundsUp = one != terms.end();
    if (roundsUp)
      terms.erase(one);
    if (terms.size() != 2)
      return nullptr;
    const unsigned bits = std::max(naturalBits(terms[0]), naturalBits(terms[1]));
    if (bits < 8 || bits >= half->bits() || signOfFit(terms, bits) != false ||
        (half->is(Op::AShr) && bits + 2 > half->bits()))
      return nullptr;
    Recipe *a = build_.resize(terms[0], bits);
    Recipe *b = build_.resize(terms[1], bits);
    Recipe *differing = build_.binary(Op::LShr, build_.binary(Op::Xor, a, b), 1);
    return build_.resize(roundsUp ? build_.sub(build_.binary(Op::Or, a, b), differing)
                                  : build_.add(build_.binary(Op::And, a, b), differing),
                         half->bits());
  }

  /// Differences and saturations whose intermediate value would need another bit.
  Recipe *withoutCarry(Recipe *recipe) {
    if (!recipe->is(Op::Intrinsic))
      return nullptr;
    Recipe *inner = recipe->operand(0);
    const auto widened = [&](Recipe *value) { return build_.resize(value, recipe->bits()); };
    for (const bool isSigned : {false, true})
      if (const auto in =
              recipe->is(Intrinsic::abs) ? exactOperands(inner, Op::Sub, isSigned) : std::nullopt)
        return widened(distance(in->first, in->second, isSigned));
    const APInt *limit = recipe->operands().back()->integer();
    if (limit && limit->isZero() && recipe->is(Intrinsic::smax))
      if (const auto in = exactOperands(inner, Op::Sub, false))
        return widened(build_.intrinsic(Intrinsic::usub_sat, {in->first, in->second}));
    if (limit && (recipe->is(Intrinsic::umin) || recipe->is(Intrinsic::smin)))
      if (const auto in = exactOperands(inner, Op::Add, false);
          in && limit->isMask(in->first->bits()))
        return widened(build_.intrinsic(Intrinsic::uadd_sat, {in->first, in->second}));
    return nullptr;
  }

  Recipe *rewrite(Recipe *recipe) {
    Recipe *first = recipe->operand(0);
    if (recipe->isExtension() || recipe->is(Op::Trunc))
      return first->isExtension() ? build_.cast(recipe->op(), first, recipe->type()) : nullptr;
    if (recipe->is(Op::SIToFP) || recipe->is(Op::UIToFP)) {
      const unsigned bits = recipe->is(Op::SIToFP) ? 32 : 31;
      const bool helps = first->bits() > 32 || (first->bits() == 32 && recipe->is(Op::UIToFP));
      return helps && ranges_.fits(first, bits, recipe->is(Op::SIToFP))
                 ? build_.cast(Op::SIToFP, build_.resize(first, 32), recipe->type())
                 : nullptr;
    }
    if (!recipe->type()->isIntegerTy() || recipe->kind() == OpKind::Cycle)
      return nullptr;
    if (Recipe *simpler = recipe->is(Op::Select) ? asDistance(recipe) : withoutCarry(recipe))
      return simpler;
    if (Recipe *field = asField(recipe))
      return field;
    if (recipe->is(Op::And) && recipe->operand(1)->integer() &&
        recipe->operand(1)->integer()->isIntN(8) && recipe->bits() > 8)
      if (Recipe *field = fieldOf(recipe, 0, 8))
        return build_.resize(field, recipe->bits());
    const auto data = recipe->operands().drop_front(recipe->is(Op::Select) ? 1 : 0);
    if (recipe->is(Op::Select) && none_of(data, [](const Recipe *arm) { return arm->varying; }))
      return nullptr;
    unsigned bits = leastBits(recipe);
    for (const Recipe *operand : data)
      bits = std::max(bits, bit_ceil(naturalBits(operand)));
    for (; bits < data.front()->bits(); bits *= 2)
      if (Recipe *narrow = narrowTo(recipe, bits))
        return narrow;
    return nullptr;
  }

  LoopPlan &plan_;
  Builder &build_;
  Ranges ranges_;
  DenseMap<const Recipe *, unsigned> demanded_;
};

} // namespace

void narrowTypes(LoopPlan &plan) { Narrower(plan).run(); }

} // namespace lanewise::vectorize
