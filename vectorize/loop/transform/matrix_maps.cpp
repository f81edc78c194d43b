// Evaluates a cycle as a matrix: each value is a row, with a factor for each phi and then a
// constant. Ordinary sums and products give filters. With a maximum for the sum, and a sum for the
// product, the same gives the best path through a few states.
#include "vectorize/loop/transform/composition.hpp"
#include "vectorize/loop/transform/evaluation.hpp"
#include "vectorize/plan/algebra.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

using Row = std::optional<Recipes>;

class Matrix : public Evaluation<Recipes> {
public:
  Matrix(Builder &build, ArrayRef<Recipe *> phis, ArrayRef<Recipe *> cycle, Algebra algebra)
      : Evaluation(build, phis, cycle), algebra_(algebra) {
    if (phi->type()->isIntegerTy())
      math = {};
  }

  std::optional<Composition> run(ArrayRef<Recipe *> nexts) {
    Recipes coefficients;
    for (Recipe *next : nexts) {
      const Row row = effectOf(next);
      if (!row)
        return std::nullopt;
      append_range(coefficients, *row);
    }
    return Composition{algebra_, coefficients, math};
  }

protected:
  Maps maps() const {
    return {build, algebra_, static_cast<unsigned>(phis.size()), phi->type(), math};
  }

  static Row joined(Row left, const Row &right, function_ref<Recipe *(Recipe *, Recipe *)> join) {
    if (!left || !right)
      return std::nullopt;
    for (auto [mine, theirs] : zip_equal(*left, *right))
      mine = join(mine, theirs);
    return left;
  }

  Row sum(const Row &left, const Row &right) {
    return joined(left, right, [&](Recipe *a, Recipe *b) { return maps().sum(a, b); });
  }

  Row product(Recipe *left, Recipe *right) {
    if (isOnCycle(right))
      std::swap(left, right);
    if (isOnCycle(right))
      return std::nullopt;
    const Row row = effectOf(left);
    return joined(row, row, [&](Recipe *a, Recipe *) { return maps().product(a, right); });
  }

  virtual Row operate(Recipe *recipe) = 0;

  Row evaluate(Recipe *recipe) override {
    if (const auto *own = find(phis, recipe); own != phis.end() || !isOnCycle(recipe)) {
      Recipes row(phis.size() + 1, maps().zero());
      row[own - phis.begin()] = own == phis.end() ? recipe : maps().one();
      return row;
    }
    if (!recipe->is(Op::Select))
      return operate(recipe);
    Recipe *condition = recipe->operand(0);
    // Multiplying by zero would not forget an infinity.
    const bool forgets = !isOnCycle(recipe->operand(1)) || !isOnCycle(recipe->operand(2));
    if (isOnCycle(condition) || (forgets && recipe->type()->isFloatingPointTy()))
      return std::nullopt;
    const Row taken = effectOf(recipe->operand(1));
    return joined(taken, effectOf(recipe->operand(2)),
                  [&](Recipe *a, Recipe *b) { return build.select(condition, a, b); });
  }

private:
  Algebra algebra_;
};

class LinearMatrix final : public Matrix {
public:
  using Matrix::Matrix;

protected:
  Row operate(Recipe *recipe) override {
    const auto in = recipe->operands();
    if (!reassociates(recipe))
      return std::nullopt;
    if (recipe->isMultiplyAdd()) {
      const Row scaled = product(in[0], in[1]);
      return sum(scaled, effectOf(in[2]));
    }
    switch (recipe->op()) {
    case Op::Add:
    case Op::FAdd:
    case Op::Sub:
    case Op::FSub: {
      const Row left = effectOf(in[0]);
      const bool subtracts = recipe->is(Op::Sub) || recipe->is(Op::FSub);
      return sum(left, subtracts ? negated(effectOf(in[1])) : effectOf(in[1]));
    }
    case Op::FNeg:
      return negated(effectOf(in[0]));
    case Op::Mul:
    case Op::FMul:
      return product(in[0], in[1]);
    case Op::Shl:
      return isOnCycle(in[1]) ? std::nullopt
                              : product(in[0], build.binary(Op::Shl, maps().one(), in[1]));
    default:
      return std::nullopt;
    }
  }

private:
  Row negated(const Row &row) {
    return joined(row, row, [&](Recipe *part, Recipe *) {
      return part->isZero() ? part : build.negate(part);
    });
  }
};

class ExtremeMatrix final : public Matrix {
public:
  ExtremeMatrix(Builder &build, ArrayRef<Recipe *> phis, ArrayRef<Recipe *> cycle, bool isMaximum)
      : Matrix(build, phis, cycle, isMaximum ? Algebra::MaxPlus : Algebra::MinPlus),
        conditions(build), cycle_(cycle), isMaximum_(isMaximum) {}

  Conditions conditions;

protected:
  Row evaluate(Recipe *recipe) override {
    if (!isOnCycle(recipe) || recipe->is(Op::Phi))
      conditions.assumeSpare(recipe, Maps::spareBitsOfValues);
    return Matrix::evaluate(recipe);
  }

  Row operate(Recipe *recipe) override {
    const auto in = recipe->operands();
    const bool isUnsigned = recipe->is(isMaximum_ ? Intrinsic::umax : Intrinsic::umin);
    if (isUnsigned || recipe->is(isMaximum_ ? Intrinsic::smax : Intrinsic::smin)) {
      for (Recipe *operand : in.take_front(isUnsigned ? 2 : 0))
        conditions.assumeNonNegative(operand);
      const Row left = effectOf(in[0]);
      return sum(left, effectOf(in[1]));
    }
    if (!recipe->is(Op::Add) && (!recipe->is(Op::Sub) || isOnCycle(in[1])))
      return std::nullopt;
    const bool isFirst = isOnCycle(in[0]);
    Recipe *term = in[isFirst ? 1 : 0];
    conditions.assumeSmallTerm(term, cycle_);
    return product(in[isFirst ? 0 : 1], recipe->is(Op::Sub) ? build.negate(term) : term);
  }

private:
  ArrayRef<Recipe *> cycle_;
  bool isMaximum_;
};

} // namespace

std::optional<Composition> linearMapOf(Builder &build, ArrayRef<Recipe *> phis,
                                       ArrayRef<Recipe *> nexts, ArrayRef<Recipe *> cycle) {
  if (phis.front()->type()->isPointerTy())
    return std::nullopt;
  return LinearMatrix(build, phis, cycle, Algebra::Linear).run(nexts);
}

std::optional<Composition> extremeMapOf(Builder &build, ArrayRef<Recipe *> phis,
                                        ArrayRef<Recipe *> cycle) {
  if (!phis.front()->type()->isIntegerTy() || phis.front()->bits() < 32)
    return std::nullopt;
  ExtremeMatrix matrix(build, phis, cycle, any_of(cycle, [](const Recipe *recipe) {
                         return recipe->is(Intrinsic::smax) || recipe->is(Intrinsic::umax);
                       }));
  auto map = matrix.run(map_to_vector<4>(phis, [](const Recipe *phi) { return phi->operand(1); }));
  if (map)
    map->conditions = matrix.conditions.tests;
  return map;
}

} // namespace lanewise::vectorize
