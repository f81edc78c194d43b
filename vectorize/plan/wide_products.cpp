#include "vectorize/plan/wide_products.hpp"

#include "vectorize/plan/ranges.hpp"

#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::vectorize {

Halves wholeProduct(Builder &build, Recipe *left, Recipe *right) {
  const unsigned bits = left->bits();
  if (bits < 64) {
    Recipe *product = build.mul(build.resize(left, 2 * bits), build.resize(right, 2 * bits));
    return {build.resize(product, bits), build.resize(build.binary(Op::LShr, product, bits), bits)};
  }
  const auto low = [&](Recipe *value) { return build.binary(Op::And, value, maxUIntN(32)); };
  const auto high = [&](Recipe *value) { return build.binary(Op::LShr, value, 32); };
  const auto isShort = [](const Recipe *value) {
    return value->width() == 1 && Ranges().fits(value, 32, false);
  };
  if (isShort(left))
    std::swap(left, right);
  Recipe *rightHigh = isShort(right) ? build.zero(right->type()) : high(right);
  Recipe *least = build.mul(low(left), low(right));
  Recipe *middle = build.add(build.mul(high(left), low(right)), high(least));
  const auto lowerHalf = [&](Recipe *sum) {
    return build.binary(Op::Or, build.binary(Op::Shl, sum, 32), low(least));
  };
  if (rightHigh->isZero())
    return {lowerHalf(middle), high(middle)};
  Recipe *other = build.add(build.mul(low(left), rightHigh), low(middle));
  return {lowerHalf(other),
          build.add(build.add(build.mul(high(left), rightHigh), high(middle)), high(other))};
}

Recipe *overflows(Builder &build, Op op, bool isSigned, Recipe *left, Recipe *right) {
  const auto constant = [&](const APInt &number) {
    return build.plan().liveIn(ConstantInt::get(left->type(), number));
  };
  if (const APInt *number = right->integer(); number && (isSigned || op == Op::Mul)) {
    const ConstantRange wrapping =
        ConstantRange::makeExactNoWrapRegion(
            static_cast<Instruction::BinaryOps>(infoOf(op).instruction), *number,
            isSigned ? OverflowingBinaryOperator::NoSignedWrap
                     : OverflowingBinaryOperator::NoUnsignedWrap)
            .inverse();
    CmpInst::Predicate predicate{};
    APInt bound;
    APInt offset;
    wrapping.getEquivalentICmp(predicate, bound, offset);
    return build.compare(predicate, build.add(left, constant(offset)), constant(bound));
  }
  Recipe *wrapped = build.binary(op, left, right);
  if (op == Op::Mul) {
    const auto wide = [&](Recipe *value) {
      return build.resize(value, 2 * value->bits(), isSigned);
    };
    return build.compare(CmpInst::ICMP_NE, build.mul(wide(left), wide(right)), wide(wrapped));
  }
  if (!isSigned)
    return build.compare(CmpInst::ICMP_ULT, op == Op::Add ? wrapped : left,
                         op == Op::Add ? left : right);
  // The sum has the sign of neither term.
  Recipe *sum = op == Op::Add ? wrapped : left;
  Recipe *first = build.binary(Op::Xor, sum, op == Op::Add ? left : wrapped);
  return build.compare(CmpInst::ICMP_SLT,
                       build.binary(Op::And, first, build.binary(Op::Xor, sum, right)),
                       std::int64_t{0});
}

const Recipe *testedForOverflow(const Recipe *test) {
  if (!test->is(Op::Compare) || test->predicate() != CmpInst::ICMP_SLT ||
      !test->operand(1)->isZero() || !test->operand(0)->is(Op::And))
    return nullptr;
  const ArrayRef<Recipe *> changes = test->operand(0)->operands();
  if (!changes[0]->is(Op::Xor) || !changes[1]->is(Op::Xor))
    return nullptr;
  const auto compares = [&](const Recipe *sum, const Recipe *first, const Recipe *second) {
    const auto joins = [&](const Recipe *change, const Recipe *term) {
      return std::ranges::is_permutation(change->operands(), std::array{sum, term});
    };
    return (joins(changes[0], first) && joins(changes[1], second)) ||
           (joins(changes[0], second) && joins(changes[1], first));
  };
  for (const Recipe *change : changes)
    for (const Recipe *value : change->operands())
      if ((value->is(Op::Add) && compares(value, value->operand(0), value->operand(1))) ||
          (value->is(Op::Sub) && compares(value->operand(0), value, value->operand(1))))
        return value;
  return nullptr;
}

} // namespace lanewise::vectorize
