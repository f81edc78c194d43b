// Tests, ahead of a nest, what every value of an index inside it will be.
//
// An index is a sum of counters times steps, or a choice among such sums. Its range is worked out
// in 128 bits, where nothing wraps. If that range fits the index's type, the index equals the sum.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace lanewise::vectorize {

class IndexRanges {
public:
  IndexRanges(const llvm::Loop &nest, llvm::ScalarEvolution &evolution);

  bool isKnown(llvm::Value *index) const;
  /// Adds to the guard that the comparison always holds. The index must be known, the bound
  /// invariant, and the predicate anything but equality.
  void require(llvm::Value *index, llvm::CmpInst::Predicate predicate, llvm::Value *bound);
  llvm::Value *guard() const { return guard_; }

private:
  struct Range {
    llvm::Value *low;
    llvm::Value *high;
  };

  /// What the index is chosen from, through phis and selects.
  llvm::SmallVector<const llvm::SCEV *, 2> sourcesOf(llvm::Value *index) const;
  bool isKnown(const llvm::SCEV *sum) const;
  bool isFixed(const llvm::SCEV *value) const;
  /// A fixed limit on how often the loop repeats, or null.
  const llvm::SCEV *repeatsOf(const llvm::Loop &loop) const;

  llvm::Value *widened(const llvm::SCEV *fixed, bool isSigned);
  Range rangeOf(const llvm::SCEV *sum);
  /// The range, which the guard keeps within the positive numbers of this many bits.
  Range fitted(const llvm::SCEV *sum, unsigned bits);
  void addTest(llvm::Value *test) { guard_ = ir_.CreateAnd(guard_, test); }

  const llvm::Loop &nest_;
  llvm::ScalarEvolution &evolution_;
  llvm::SCEVExpander expander_;
  llvm::IRBuilder<> ir_;
  llvm::Value *guard_;
};

} // namespace lanewise::vectorize
