// The circular functions, from |x| = n pi / 2 + r with |r| at most about pi / 4, and their
// inverses.
//
// Three parts of pi / 2 give r as a pair, however near x is to a multiple. Past 2^17 for a float
// and 2^40 for a double they would not, and a function of its own multiplies integers instead.
#include "jit/math/coefficients.hpp"
#include "jit/math/functions.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>
#include <numbers>

using namespace llvm;

namespace lanewise::jit::math {
namespace {

Value *bitsOfTwoOverPi(Module &module) {
  constexpr StringRef name = "lanewise.two_over_pi";
  Constant *words = ConstantDataArray::get(module.getContext(), twoOverPi);
  return module.getOrInsertGlobal(name, words->getType(), [&] {
    return new GlobalVariable(module, words->getType(), true, GlobalValue::PrivateLinkage, words,
                              name);
  });
}

/// Payne and Hanek's reduction, of one double: n and the two parts of r. Of the bits of 2 / pi,
/// those ahead of a window give whole turns, and those after it nothing that matters.
Terms reduceByIntegers(Term size) {
  IRBuilder<> &ir = size.ir();
  constexpr int window = 192;
  const auto resized = [&](Term value, unsigned bits) {
    return value.with(ir.CreateZExtOrTrunc(value.value(), ir.getIntNTy(bits)));
  };
  // A lane that is not huge must stay within the table too.
  const Term bits = bitsOf(atLeast(size, 0x1p17));
  const Term unit = bits.integer(std::uint64_t{1} << 52);
  const Term start = twoOverPiBits - (window - 2) + 1075 - (bits >> 52);
  // The window starts at the next byte, and the other factor makes up for that.
  Value *address = ir.CreatePtrAdd(bitsOfTwoOverPi(*ir.GetInsertBlock()->getModule()),
                                   ((start >> 3) + 1).value());
  const Term factor = size.with(ir.CreateAlignedLoad(ir.getIntNTy(window), address, Align(1)));
  const Term turns = factor * resized(((bits & (unit - 1)) | unit) << (8 - (start & 7)), window);

  const Term n = (resized(turns >> (window - 3), 64) + 1) >> 1;
  // The fraction of a quarter turn, with a sign, in three pieces that doubles hold exactly.
  constexpr int piece = 48;
  const auto pieceAt = [&](int index) {
    Value *field = resized(turns >> (window - 2 - piece * index), piece).value();
    return size.with(index == 1 ? ir.CreateSIToFP(field, size.type())
                                : ir.CreateUIToFP(field, size.type())) *
           std::ldexp(1, -piece * index);
  };
  const Pair head = orderedSum(pieceAt(1), pieceAt(2));
  const Pair fraction = orderedSum(head.high, head.low + pieceAt(3));
  const Pair r = exactProduct(fraction.high, halfPi.of(size)[0]);
  const Term low = fma(fraction.low, halfPi.of(size)[0], r.low);
  return {n, r.high + size * 0, fma(fraction.high, halfPi.of(size)[1], low)};
}

Terms reduceOneHuge(Term size) {
  if (size.isDouble())
    return reduceByIntegers(size);
  IRBuilder<> &ir = size.ir();
  const auto cast = [&](Term x, Type *type) { return x.with(ir.CreateFPCast(x.value(), type)); };
  const Terms wide = reduceByIntegers(cast(size, ir.getDoubleTy()));
  const Term high = cast(wide[1], size.type());
  return {size.with(ir.CreateTrunc(wide[0].value(), ir.getInt32Ty())), high,
          cast(wide[1] - cast(high, ir.getDoubleTy()), size.type())};
}

/// A loop over the lanes.
Terms reduceEachHuge(Term size) {
  const auto *vector = dyn_cast<FixedVectorType>(size.type());
  if (!vector)
    return reduceOneHuge(size);
  IRBuilder<> &ir = size.ir();
  Terms results{bitsOf(size), size, size};
  Instruction *after = &*ir.GetInsertPoint();
  BasicBlock *entry = after->getParent();
  const auto [body, lane] =
      SplitBlockAndInsertSimpleForLoop(ir.getInt32(vector->getNumElements()), after->getIterator());
  ir.SetInsertPoint(body);
  const Terms parts = reduceOneHuge(size.with(ir.CreateExtractElement(size.value(), lane)));
  for (auto [result, part] : zip_equal(results, parts)) {
    PHINode *phi = PHINode::Create(result.type(), 2, "", body->getParent()->begin());
    phi->addIncoming(result.value(), entry);
    result = size.with(ir.CreateInsertElement(phi, part.value(), lane));
    phi->addIncoming(result.value(), body->getParent());
  }
  ir.SetInsertPoint(after);
  return results;
}

Terms reduceHuge(Term size) {
  IRBuilder<> &ir = size.ir();
  Type *type = size.type();
  const auto *vector = dyn_cast<FixedVectorType>(type);
  Function *function =
      defineOnce(size.site(),
                 "lanewise.huge_angle." + Twine(vector ? vector->getNumElements() : 0) + "x" +
                     Twine(type->getScalarSizeInBits()),
                 FunctionType::get(StructType::get(bitsOf(size).type(), type, type), type, false),
                 [](const Terms &arguments) { return reduceEachHuge(arguments[0]); });
  Value *parts = ir.CreateCall(function, size.value());
  Terms results;
  for (const unsigned index : {0, 1, 2})
    results.push_back(size.with(ir.CreateExtractValue(parts, index)));
  return results;
}

struct Angle {
  /// Only the low two bits count.
  Term n;
  Pair r;
};

Angle reduce(Term x) {
  const Term size = abs(x);
  const ArrayRef<double> parts = halfPi.of(x);
  const double shifter = std::ldexp(1.5, x.fractionBits());
  const Term shifted = fma(size, 2 * std::numbers::inv_pi, shifter);
  const Term n = shifted - shifter;
  const Pair second = exactProduct(n, -parts[1]);
  const Pair r = orderedSum(fma(n, -parts[0], size), second.high);
  const Terms all = rarely(size > x.byType(0x1p17, 0x1p40),
                           {bitsOf(shifted), r.high, fma(n, -parts[2], r.low + second.low)},
                           [&] { return reduceHuge(size); });
  return {all[0], {all[1], all[2]}};
}

Pair cosNearZero(const Pair &r) {
  const Term square = r.high * r.high;
  const Pair head = productSum(r.high * -0.5, r.high, 1);
  return {head.high,
          fma(square * square, polynomial(square, cosTail), fma(-r.high, r.low, head.low))};
}

/// Bit `index` of `n`, as the top one.
Term topBit(Term n, int index) { return n << (n.byType(31, 63) - index); }
Term isOdd(Term n) { return hasSignBit(topBit(n, 0)); }

/// n, sin r and cos r.
Terms sinAndCos(Term x) {
  Terms &known = x.site().angles[x.value()];
  if (known.empty()) {
    const auto [n, r] = reduce(x);
    const Pair cosine = cosNearZero(r);
    const Term square = r.high * r.high;
    const Term tail = fma(square * r.high, polynomial(square, sinTail), r.low * cosine.high);
    known = {n, r.high + tail, cosine.rounded()};
  }
  return known;
}

/// `quarters * pi / 2 + factor * angle`. Both are small integers.
Term fromAxis(Term quarters, Term factor, const Pair &angle) {
  const ArrayRef<double> parts = halfPi.of(angle.high);
  const Pair head = orderedSum(quarters * parts[0], factor * angle.high);
  return head.high + fma(factor, angle.low, fma(quarters, parts[1], head.low));
}

/// asin |x|, or past one half, asin sqrt((1 - |x|) / 2), which is half of acos |x|.
Pair foldedAsin(Term x, Term isFar) {
  const Term square = select(isFar, fma(abs(x), -0.5, 0.5), x * x);
  const Term root = sqrt(square);
  const Term rest = fma(-root, root, square) / atLeast(root + root, 0x1p-100);
  const Term s = select(isFar, root, abs(x));
  return {s, fma(s * square, polynomial(square, asinTail), select(isFar, rest, 0))};
}

/// For a quotient of at most one.
Pair atanOfQuotient(Term dividend, Term divisor) {
  const Term q = dividend / divisor;
  const Term rest = fma(-q, divisor, dividend) / divisor;
  const Pair series = oddSeries(q, atanSeries);
  return {series.high, fma(rest, fma(q * q, -0.5, 1), series.low)};
}

} // namespace

Term sin(Term x) {
  const Terms parts = sinAndCos(x);
  return flipSign(select(isOdd(parts[0]), parts[2], parts[1]), topBit(parts[0], 1) ^ bitsOf(x));
}

Term cos(Term x) {
  const Terms parts = sinAndCos(x);
  return flipSign(select(isOdd(parts[0]), parts[1], parts[2]), topBit(parts[0] + 1, 1));
}

Term tan(Term x) {
  const auto [n, r] = reduce(x);
  const Pair cosine = cosNearZero(r);
  const Pair series = oddSeries(r.high, sinSeries);
  const Pair sine{series.high, fma(r.low, cosine.high, series.low)};
  const auto pick = [odd = isOdd(n)](const Pair &ifOdd, const Pair &ifEven) {
    return Pair{select(odd, ifOdd.high, ifEven.high), select(odd, ifOdd.low, ifEven.low)};
  };
  return flipSign(quotient(pick(cosine, sine), pick(sine, cosine)), topBit(n, 0) ^ bitsOf(x));
}

Term asin(Term x) {
  const Term isFar = abs(x) > 0.5;
  const Term one = Term(1).like(x);
  return copysign(fromAxis(select(isFar, one, 0), select(isFar, -2, one), foldedAsin(x, isFar)), x);
}

Term acos(Term x) {
  const Term isFar = abs(x) > 0.5;
  const Term sign = copysign(1, x);
  return fromAxis(select(isFar, 1 - sign, 1), select(isFar, sign + sign, -sign),
                  foldedAsin(x, isFar));
}

Term atan(Term x) {
  const Term size = atMost(abs(x), 0x1p60);
  const Term isSteep = size > 1;
  const Term quarters = select(isSteep, Term(1).like(x), 0);
  const Pair angle = atanOfQuotient(atMost(size, 1), atLeast(size, 1));
  return copysign(fromAxis(quarters, fma(quarters, -2, 1), angle), x);
}

Term atan2(Term y, Term x) {
  const Term isSteep = abs(y) > abs(x);
  const Term small = abs(select(isSteep, x, y));
  const Term large = abs(select(isSteep, y, x));
  // The remainder of a division must not underflow, and 0 / 0 and inf / inf have angles.
  const Term isEndless = equal(large, INFINITY);
  const Terms sides = rarely((large < 0x1p-40) | isEndless, {small, large}, [&] {
    return Terms{select(isInfinite(small), 1, small * select(isEndless, 0, Term(0x1p80).like(x))),
                 select(isEndless | equal(large, 0), 1, large * 0x1p80)};
  });
  const Term sign = copysign(1, x);
  return copysign(fromAxis(select(isSteep, 1, 1 - sign), select(isSteep, -sign, sign),
                           atanOfQuotient(sides[0], sides[1])),
                  y);
}

} // namespace lanewise::jit::math
