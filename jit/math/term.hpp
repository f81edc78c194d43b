// Arithmetic that writes IR, so that a math function is stated once for every width and target.
//
// Each operation is one that IEEE 754 defines to the last bit, and none has a fast-math flag.
#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/IR/IRBuilder.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace lanewise::jit::math {

struct Site;

/// A scalar or a vector of floats, integers or conditions; or a literal, which takes the type of
/// the other operands.
class Term {
public:
  Term(double literal) : literal_(literal) {} // NOLINT(google-explicit-constructor)
  Term(Site &site, llvm::Value *value) : site_(&site), value_(value) {}

  [[nodiscard]] Site &site() const { return *site_; }
  [[nodiscard]] llvm::IRBuilder<> &ir() const;
  /// Null for a literal.
  [[nodiscard]] llvm::Value *value() const { return value_; }
  [[nodiscard]] llvm::Type *type() const { return value_->getType(); }
  /// Another value at the same site.
  [[nodiscard]] Term with(llvm::Value *value) const { return {*site_, value}; }
  /// Itself, or the literal in the type of `model`.
  [[nodiscard]] Term like(const Term &model) const;
  [[nodiscard]] Term integer(std::uint64_t number) const;

  /// The next four hold for floats and for their bits.
  [[nodiscard]] bool isDouble() const { return type()->getScalarSizeInBits() == 64; }
  [[nodiscard]] double byType(double single, double wide) const {
    return isDouble() ? wide : single;
  }
  [[nodiscard]] int fractionBits() const { return isDouble() ? 52 : 23; }
  [[nodiscard]] int bias() const { return isDouble() ? 1023 : 127; }

private:
  Site *site_ = nullptr;
  llvm::Value *value_ = nullptr;
  double literal_ = 0;
};

using Terms = llvm::SmallVector<Term, 3>;

/// Where code is being written: ahead of an instruction, in what began as one block.
struct Site {
  Site(llvm::Instruction *before, const vectorize::TargetDescription &target)
      : ir(before), target(target) {}

  llvm::IRBuilder<> ir;
  const vectorize::TargetDescription &target;
  /// For each angle, the work that its sine and its cosine share.
  llvm::DenseMap<llvm::Value *, Terms> angles;
};

/// A list of constants for each type.
class Numbers {
public:
  constexpr Numbers(std::initializer_list<double> floats, std::initializer_list<double> doubles)
      : floatCount_(floats.size()), count_(floats.size() + doubles.size()) {
    std::ranges::copy(doubles, std::ranges::copy(floats, all_.begin()).out);
  }
  [[nodiscard]] llvm::ArrayRef<double> of(const Term &model) const {
    const llvm::ArrayRef<double> all(all_.data(), count_);
    return model.isDouble() ? all.drop_front(floatCount_) : all.take_front(floatCount_);
  }

private:
  std::array<double, 36> all_{};
  std::size_t floatCount_;
  std::size_t count_;
};

Term operator+(Term left, Term right);
Term operator-(Term left, Term right);
Term operator*(Term left, Term right);
Term operator/(Term left, Term right);
Term operator-(Term x);
Term operator&(Term left, Term right);
Term operator|(Term left, Term right);
Term operator^(Term left, Term right);
Term operator~(Term x);
Term operator<<(Term left, Term right);
/// It shifts zeros in.
Term operator>>(Term left, Term right);
/// Integers compare as unsigned, and a NaN fails each comparison.
Term operator<(Term left, Term right);
Term operator>(Term left, Term right);
Term equal(Term left, Term right);

Term select(Term condition, Term chosen, Term otherwise);
Term fma(Term left, Term right, Term addend);
Term abs(Term x);
Term sqrt(Term x);
Term copysign(Term size, Term sign);
Term isInteger(Term x);
Term isInfinite(Term x);
Term isFinite(Term x);
Term isNan(Term x);
Term hasSignBit(Term x);
/// These two keep a NaN in `x`.
Term atMost(Term x, Term limit);
Term atLeast(Term x, Term limit);
Term bitsOf(Term x);
Term fromBits(Term bits);
/// `x`, negated where the top bit of `bits` is set.
Term flipSign(Term x, Term bits);

/// `repair` in the lanes where the condition holds, and `usual` in the others. A branch skips the
/// former if no lane needs it.
Terms rarely(Term condition, const Terms &usual, llvm::function_ref<Terms()> repair);

/// The module's function of this name, which `body` writes at the first call. It has the CPU of the
/// function at `caller`, and several results make a structure.
llvm::Function *defineOnce(const Site &caller, const llvm::Twine &name, llvm::FunctionType *type,
                           llvm::function_ref<Terms(const Terms &)> body);

} // namespace lanewise::jit::math
