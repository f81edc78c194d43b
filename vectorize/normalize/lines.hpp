// Values that move by a constant step for a while.
//
// Scalar evolution asks whether a value is affine over a whole loop. This asks for how many
// iterations, from the present one, it stays affine, and emits the code that computes the answer:
//
//     (i + k) % n        starts at r = (i + k) % n, with step 1, for n - r iterations
//     min(i + 1, last)   starts at i + 1, with step 1, for last - i iterations
//     i == 0             is false, until i gets there
#pragma once

#include "vectorize/normalize/body.hpp"
#include "vectorize/normalize/limits.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace lanewise::vectorize {

/// A value's line, and what that rests on.
struct Course {
  Line line;
  /// The values whose courses must hold too.
  llvm::SmallVector<llvm::Value *, 2> premises;
  /// For how long it holds if they do; null for ever.
  llvm::Value *limit = nullptr;
  /// Whether this or a premise has a limit.
  bool isLimited = false;
  /// Whether this or a premise is something that the loop vectorizer could not see as affine.
  bool bends = false;
};

class Lines {
public:
  /// The vectorizer keeps such a period in registers.
  static constexpr std::uint64_t shortPeriod = 128;

  Lines(const Body &body, Limits &limits);

  std::optional<Course> courseOf(llvm::Value *value);
  /// The line of an access's address.
  std::optional<Line> addressOf(llvm::Instruction *access);
  /// To be called when instructions have been erased.
  void forget() {
    courses_.clear();
    knowsPhis_ = false;
  }

private:
  using Found = std::optional<Course>;

  Found derive(llvm::Instruction &instruction);
  Found ofInvariant(llvm::Value *value) const;
  Found ofLinear(llvm::Instruction &instruction, llvm::ArrayRef<Line> operands);
  Found ofAddress(llvm::GetElementPtrInst &address);
  Found ofFixed(llvm::Instruction &instruction, llvm::ArrayRef<Line> operands);
  Found ofPhi(llvm::PHINode &phi);
  Found ofDrift(llvm::PHINode &phi) const;

  // In bends.cpp.
  Found ofComparison(llvm::ICmpInst &test, const Line &left, const Line &right);
  Found ofSelect(llvm::SelectInst &choice);
  Found ofClamp(llvm::IntrinsicInst &call, llvm::ArrayRef<Line> operands);
  Found ofExtension(llvm::Instruction &cast, Line narrow);
  Found ofShift(llvm::Instruction &shift, const Line &value);
  Found ofRemainder(llvm::Instruction &instruction, const Line &value, const Line &divisor);
  Found ofQuotient(llvm::Instruction &division, const Line &value, const Line &divisor);
  /// Whether the remainder is better left to the vectorizer, which copes with any number of wraps.
  bool wrapsOften(llvm::Instruction &remainder) const;

  std::optional<Line> sum(const Line &first, const Line &second);
  Line scaled(const Line &line, std::int64_t factor);

  const Body &body_;
  Limits &limits_;
  llvm::DenseMap<const llvm::Value *, Found> courses_;
  bool knowsPhis_ = false;
};

} // namespace lanewise::vectorize
