// Complex products and quotients, for which Clang calls the compiler's library. Each library rounds
// them in its own way. As in Annex G of the C standard, a result that is NaN in both parts is
// computed again if an operand is infinite.
#include "jit/math/functions.hpp"

#include <cmath>

namespace lanewise::jit::math {
namespace {

struct Complex {
  Term real;
  Term imaginary;

  [[nodiscard]] Term hasInfinity() const { return isInfinite(real) | isInfinite(imaginary); }
  [[nodiscard]] Term isBounded() const { return isFinite(real) & isFinite(imaginary); }
  [[nodiscard]] Term isLost() const { return isNan(real) & isNan(imaginary); }
  [[nodiscard]] Complex conjugate() const { return {real, -imaginary}; }
  [[nodiscard]] Complex times(Term factor) const { return {real * factor, imaginary * factor}; }
  [[nodiscard]] Complex times(const Complex &other) const {
    return {real * other.real - imaginary * other.imaginary,
            real * other.imaginary + imaginary * other.real};
  }
  /// An infinite number's direction; any other with zeros for its NaNs.
  [[nodiscard]] Complex tamed() const {
    const auto tame = [endless = hasInfinity()](Term part) {
      return copysign(select(isInfinite(part), 1, select(endless | isNan(part), 0, part)), part);
    };
    return {tame(real), tame(imaginary)};
  }
  /// An exponent that brings the larger part near one.
  [[nodiscard]] Term exponent() const {
    const Term size = atLeast(abs(real), abs(imaginary));
    const Term field = atMost(atLeast(bitsOf(size) >> size.fractionBits(), 1), 2 * size.bias() - 1);
    return field - size.bias();
  }
  [[nodiscard]] Complex scaled(Term exponent) const {
    llvm::IRBuilder<> &ir = real.ir();
    llvm::Value *count = ir.CreateTrunc(exponent.value(), ir.getInt32Ty());
    return {real.with(ir.CreateLdexp(real.value(), count)),
            real.with(ir.CreateLdexp(imaginary.value(), count))};
  }
};

Complex choose(Term condition, const Complex &chosen, const Complex &otherwise) {
  return {select(condition, chosen.real, otherwise.real),
          select(condition, chosen.imaginary, otherwise.imaginary)};
}

} // namespace

Terms complexProduct(const Terms &parts) {
  const Complex left{parts[0], parts[1]};
  const Complex right{parts[2], parts[3]};
  const Complex plain = left.times(right);
  const Term isEndless = left.hasInfinity() | right.hasInfinity() |
                         left.times(right.real).hasInfinity() |
                         left.times(right.imaginary).hasInfinity();
  const Complex result =
      choose(plain.isLost() & isEndless, left.tamed().times(right.tamed()).times(INFINITY), plain);
  return {result.real, result.imaginary};
}

Terms complexQuotient(const Terms &parts) {
  const Complex left{parts[0], parts[1]};
  const Complex right{parts[2], parts[3]};
  const Term up = left.exponent();
  const Term down = right.exponent();
  const Complex divisor = right.scaled(0 - down);
  const Complex dividend = left.scaled(0 - up).times(divisor.conjugate());
  const Term norm = divisor.real * divisor.real + divisor.imaginary * divisor.imaginary;
  const Complex plain = Complex{dividend.real / norm, dividend.imaginary / norm}.scaled(up - down);
  return rarely(plain.isLost(), {plain.real, plain.imaginary}, [&] {
    const Complex direction = left.tamed().times(right.tamed().conjugate());
    Complex result = choose(right.hasInfinity() & left.isBounded(), direction.times(0), plain);
    result = choose(left.hasInfinity() & right.isBounded(), direction.times(INFINITY), result);
    result = choose(equal(norm, 0), left.times(copysign(INFINITY, right.real)), result);
    return Terms{result.real, result.imaginary};
  });
}

} // namespace lanewise::jit::math
