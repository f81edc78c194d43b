// What the passes on straight-line code have in common: where they work, and how they report.
#pragma once

#include "vectorize/pass_context.hpp"

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace lanewise::vectorize {

class Draft;

using Blocks = std::vector<llvm::BasicBlock *>;

using BlockRewriter = llvm::function_ref<void(Draft &, const Blocks &)>;

/// Runs `rewriter` on the reachable blocks, users before definitions. No block under strict
/// float exceptions is among them.
llvm::PreservedAnalyses rewriteBlocks(const PassContext &pass, BlockRewriter rewriter);

/// The work that a pass may do on these blocks. It grows in step with their size.
long budgetFor(const Blocks &blocks, long perInstruction);

/// Sums up a pass's many small rewrites of one function in one remark, at the first of them.
class Tally {
public:
  explicit Tally(const PassContext &pass) : pass_(pass) {}

  void count(const llvm::Instruction &place, const std::string &technique);
  void runOutAt(const llvm::Instruction &place) const { pass_.runOutAt(place); }
  unsigned total() const { return total_; }

private:
  const PassContext &pass_;
  std::size_t position_ = 0;
  unsigned total_ = 0;
};

} // namespace lanewise::vectorize
