// What the passes on straight-line code have in common: where they work, and how they report.
#pragma once

#include "vectorize/report/rewrite_remark.hpp"
#include "vectorize/target/target_description.hpp"

#include <llvm/IR/PassManager.h>

namespace llvm {
class BasicBlock;
class Instruction;
} // namespace llvm

namespace lanewise::vectorize {

class Draft;

using Blocks = std::vector<llvm::BasicBlock *>;
using Remarks = std::vector<RewriteRemark>;
using BlockRewriter = llvm::function_ref<void(Draft &, const Blocks &)>;

/// Runs `rewriter` on the reachable blocks, users before definitions. Loops that a loop vectorizer
/// has made or left as remainders are not among them, nor is any block under strict float
/// exceptions.
llvm::PreservedAnalyses rewriteBlocks(llvm::Function &function,
                                      llvm::FunctionAnalysisManager &analyses,
                                      const TargetDescription &target, BlockRewriter rewriter);

/// The work that a pass may do on these blocks. It grows in step with their size.
long budgetFor(const Blocks &blocks, long perInstruction);

RewriteRemark remarkAt(std::string pass, const llvm::Instruction &place, std::string subject);
void addTechnique(RewriteRemark &remark, const std::string &technique);
void refuseForBudget(RewriteRemark &remark);

/// Sums up a pass's many small rewrites of one function in one remark, at the first of them.
class Tally {
public:
  Tally(std::string pass, Remarks &remarks) : pass_(std::move(pass)), remarks_(remarks) {}

  void count(const llvm::Instruction &place, const std::string &technique);
  void runOutAt(const llvm::Instruction &place);
  unsigned total() const { return total_; }

private:
  std::string pass_;
  Remarks &remarks_;
  std::size_t position_ = 0;
  unsigned total_ = 0;
};

} // namespace lanewise::vectorize
