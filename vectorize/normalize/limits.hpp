// Lines, and the code that works out for how many iterations a fact about them holds.
#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>

namespace lanewise::vectorize {

/// In iteration j the value is base + offset + j * step, in the wrapping arithmetic of its type.
struct Line {
  Line movedBy(std::int64_t distance) const;
  /// Whether the two stay a constant distance apart.
  bool isParallelTo(const Line &other) const {
    return base == other.base && step == other.step && isExact && other.isExact;
  }
  bool isFixed() const { return step == 0 && isExact; }
  std::optional<std::int64_t> constant() const {
    const auto *start = llvm::dyn_cast<llvm::Constant>(base);
    return isFixed() && start && start->isNullValue() ? std::optional(offset) : std::nullopt;
  }
  unsigned bits() const {
    return base->getType()->isPointerTy() ? 64 : base->getType()->getIntegerBitWidth();
  }
  bool operator==(const Line &) const = default;

  /// Known ahead of the loop.
  llvm::Value *base = nullptr;
  std::int64_t offset = 0;
  std::int64_t step = 0;
  /// If not, each iteration moves it by anything from zero to `step`.
  bool isExact = true;
};

/// The bytes that an access touches in each iteration.
struct Sweep {
  Line line;
  std::int64_t bytes;
};

/// A line's start divided by a fixed value, and for how long the quotient stays the same.
struct Division {
  llvm::Value *quotient;
  llvm::Value *remainder;
  llvm::Value *limit;
};

/// Emits, ahead of a loop, the starts of lines and their limits: 64-bit numbers of iterations.
class Limits {
public:
  /// The code goes ahead of `place`, and runs whether or not the loop would compute the same.
  explicit Limits(llvm::Instruction *place);
  Limits(const Limits &) = delete;
  Limits &operator=(const Limits &) = delete;
  /// Erases what nothing has come to use.
  ~Limits();

  /// An equal value that was emitted earlier, or else this one.
  llvm::Value *shared(llvm::Value *value);
  llvm::Value *startOf(const Line &line);
  llvm::Value *unlimited() { return ir.getInt64(-1); }
  llvm::Value *ifTrue(llvm::Value *condition, llvm::Value *limit);
  llvm::Value *least(llvm::Value *first, llvm::Value *second);
  /// For how long the comparison is true.
  llvm::Value *whileTrue(llvm::CmpInst::Predicate predicate, Line left, Line right);
  /// For how long the line stays in [low, high].
  llvm::Value *whileWithin(const Line &line, const llvm::APInt &low, const llvm::APInt &high);
  /// For how long neither touches a byte that the other has touched.
  llvm::Value *whileApart(const Sweep &first, const Sweep &second);
  /// The limit is zero unless both operands are positive, or the dividend is zero.
  Division divide(const Line &dividend, const Line &divisor, bool isSigned);
  /// Gives no quotient. The limit is zero unless the mask is one less than a power of two.
  Division keepLowBits(const Line &value, const Line &mask);
  /// The bytes from one address's start to the other's.
  llvm::Value *distance(const Line &from, const Line &to);

  llvm::IRBuilder<llvm::InstSimplifyFolder, llvm::IRBuilderCallbackInserter> ir;

private:
  llvm::Value *whileUpTo(const Line &line, llvm::Value *highest);
  llvm::Value *asInteger(llvm::Value *value);
  llvm::Value *stepsIn(llvm::Value *distance, std::int64_t step);

  llvm::SmallVector<llvm::WeakVH, 0> emitted_;
};

} // namespace lanewise::vectorize
