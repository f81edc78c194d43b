// The instructions that make one lane out of several, or out of more bits than a lane holds. Each
// is described once, by what it computes. The byte combiner matches code against these
// descriptions, prices and sums read them, and a test runs each row against its own.
#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Intrinsics.h>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace lanewise::vectorize {

/// A lane of the result is `(terms + bias) >> shift`, on unbounded integers, and then wraps or
/// saturates. Its terms come from the lanes of two operands that lie in the same bytes as it does.
struct CrossLane {
  enum class Term : std::uint8_t {
    Product,
    Sum,
    Difference,
    Distance,
    /// A lane of one operand. Each 128-bit block of the result has the left's, then the right's.
    Pack,
  };
  struct Lane {
    unsigned bits;
    bool isSigned;

    std::int64_t least() const { return isSigned ? llvm::minIntN(bits) : 0; }
    std::int64_t most() const { return isSigned ? llvm::maxIntN(bits) : llvm::maxUIntN(bits); }
    bool operator==(const Lane &) const = default;
  };

  unsigned terms() const { return std::max(1U, result.bits / left.bits); }
  bool isOn(const TargetDescription &target) const {
    return target.neon == isNeon && (!needs || target.*needs);
  }
  /// For a register of 128, 256 or 512 bits.
  llvm::Intrinsic::ID formFor(unsigned bits) const;
  /// The operands are registers of one size, with lanes of any type. An accumulator comes first.
  llvm::Value *apply(llvm::IRBuilderBase &ir, llvm::ArrayRef<llvm::Value *> operands) const;

  llvm::StringRef name;
  Term term;
  Lane left;
  Lane right;
  Lane result;
  /// By the size of the register. An overloaded intrinsic is there once.
  std::array<llvm::Intrinsic::ID, 3> forms;
  Work work = Work::Multiply16;
  bool saturates = false;
  /// Whether the same lane of a third operand is one more term.
  bool accumulates = false;
  std::int64_t bias = 0;
  unsigned shift = 0;
  bool isNeon = false;
  bool TargetDescription::*needs = nullptr;
};

/// Those that take more terms come first.
llvm::ArrayRef<CrossLane> crossLaneTable();
/// Null unless the intrinsic belongs to a target and has a row.
const CrossLane *crossLaneOf(llvm::Intrinsic::ID intrinsic);
/// The target's first row with such terms, lanes and shift, or null.
const CrossLane *findCrossLane(const TargetDescription &target, CrossLane::Term term,
                               CrossLane::Lane left, CrossLane::Lane right, unsigned resultBits,
                               unsigned shift = 0);

} // namespace lanewise::vectorize
