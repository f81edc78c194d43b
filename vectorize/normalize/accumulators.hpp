// Phis that gather terms with one associative and commutative operation.
#pragma once

#include "vectorize/normalize/stretch.hpp"

namespace lanewise::vectorize {

struct Accumulator {
  /// Nothing if the body uses a partial result for anything else.
  static std::optional<Accumulator> of(const Body &body, llvm::PHINode &phi);

  /// Gathers one more term.
  llvm::Value *combine(llvm::IRBuilderBase &ir, llvm::Value *total, llvm::Value *term) const;

  llvm::PHINode *phi;
  /// The last of the operations.
  llvm::Instruction *operation;
  llvm::SmallVector<llvm::Value *> terms;
};

/// Writes the multiply-adds that may be reassociated as a product and a sum.
void separateProducts(const Body &body);

/// Lets terms move among these accumulators of the copy, if the function uses only their total.
[[nodiscard]] bool pool(const Stretch &stretch, llvm::ArrayRef<Accumulator> accumulators);

} // namespace lanewise::vectorize
