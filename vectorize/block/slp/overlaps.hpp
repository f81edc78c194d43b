// What must be tested at run time, so that a block's accesses can move past its stores.
#pragma once

#include "vectorize/block/slp/streams.hpp"
#include "vectorize/loop/assumption.hpp"
#include "vectorize/pass_context.hpp"

#include <optional>

namespace lanewise::vectorize::slp {

struct BlockGuard {
  std::vector<Assumption> assumptions;
  GuardedAccesses accesses;
  /// Instructions of the block that the test reads, in order. They can move to its start.
  llvm::SmallVector<llvm::Instruction *> inputs;
  /// The loop, if the block is all of it and one test ahead of it covers every iteration.
  llvm::Loop *loop = nullptr;
  /// Null unless the test depends on their number.
  const llvm::SCEV *iterations = nullptr;
  /// About how long the test takes.
  double cycles = 0;
};

/// Nothing if no test is needed, or if there would be too many.
std::optional<BlockGuard> guardFor(llvm::BasicBlock &block, const PassContext &pass);

} // namespace lanewise::vectorize::slp
