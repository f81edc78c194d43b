// Follows each loop of the source through the passes, so that each gets exactly one verdict.
#pragma once

#include "jit/frontend.hpp"
#include "jit/llvm_diagnostics.hpp"

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <span>
#include <utility>
#include <vector>

namespace llvm {
class BasicBlock;
class DILocation;
} // namespace llvm

namespace lanewise::jit {

class LoopCensus {
public:
  /// Lists the loops before any pass runs, and gives each a start location in its `llvm.loop`
  /// metadata that no other has. Copies of a loop inherit it.
  LoopCensus(llvm::Module &module, const Translation &translation);

  /// The verdicts in source order, given the optimized module and what the passes said.
  [[nodiscard]] std::vector<LoopReport> conclude(llvm::Module &module,
                                                 std::span<const vectorize::LoopRemark> remarks,
                                                 std::span<const LoopEvent> events,
                                                 const PipelineOptions &options) const;

  /// The remarks on straight-line code in source order. Unrolling and inlining repeat them, and
  /// each is given once.
  [[nodiscard]] std::vector<RewriteReport>
  conclude(std::span<const vectorize::RewriteRemark> remarks) const;

private:
  /// A line and a column.
  using Place = std::pair<unsigned, unsigned>;

  /// Returns the place by which the loop is known from now on.
  Place enrol(const llvm::DILocation &start, const llvm::BasicBlock &header, unsigned depth,
              llvm::ArrayRef<llvm::BasicBlock *> blocks, bool fromIr);
  void enrolStatements(std::span<const LoopStatement> statements);
  [[nodiscard]] std::optional<std::size_t> find(Place place) const;

  std::vector<LoopReport> loops_;
  /// Positions in `loops_`: by the loop's start, and by the place of any instruction directly in
  /// it.
  std::map<Place, std::size_t> starts_;
  std::map<Place, std::size_t> bodies_;
  bool hasLines_;
};

} // namespace lanewise::jit
