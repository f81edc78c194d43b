// A loop's metadata: what `#pragma clang loop` and `#pragma omp simd` ask for, and what we leave.
#pragma once

#include "vectorize/loop/loop_options.hpp"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Loop;
class MDNode;
} // namespace llvm

namespace lanewise::vectorize {

/// The options for one loop. A pragma sets whatever the user's options leave to the cost model.
struct Hints {
  static Hints of(const llvm::Loop &loop, const LoopOptions &options);

  bool isDisabled = false;
  bool isVectorizedAlready = false;
  /// Whether a pragma asks for this loop.
  bool isRequested = false;
  unsigned width = 0;
  unsigned interleave = 0;
  TailPolicy tail = TailPolicy::Auto;
};

/// Credits a transform of the IR in the loop's remark, should the loop be vectorized.
void addTechnique(llvm::Loop &loop, llvm::StringRef technique);
/// The same, as a property for a loop's metadata.
llvm::MDNode *techniqueProperty(llvm::LLVMContext &context, llvm::StringRef technique);
std::vector<std::string> techniquesOf(const llvm::Loop &loop);

/// The property of a loop that no vectorizer is to work on again.
inline constexpr llvm::StringLiteral vectorizedTag = "llvm.loop.isvectorized";

/// The property of a loop that gets no remark, since another copy speaks for the source loop.
inline constexpr llvm::StringLiteral unreportedTag = "lanewise.unreported";

/// The property of a loop whose unknown strides are the lengths of rows, and so hardly ever one.
inline constexpr llvm::StringLiteral acrossRowsTag = "lanewise.across_rows";

/// The property of a loop whose iterations are known not to depend on each other.
inline constexpr llvm::StringLiteral independentTag = "lanewise.independent";

/// New metadata for a vector loop, or for the scalar loop after it: no pass is to unroll it, unless
/// into this many copies.
llvm::MDNode *finishedLoopTag(llvm::LLVMContext &context, unsigned copies = 1,
                              bool startsLine = false);

} // namespace lanewise::vectorize
