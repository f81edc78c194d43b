// Follows each loop of the source through the passes, so that each gets exactly one verdict.
#pragma once

#include "jit/frontend/frontend.hpp"
#include "jit/optimize/llvm_diagnostics.hpp"
#include "jit/optimize/pipeline.hpp"

#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace lanewise::jit {

struct IrLoop;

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
  /// A file's name, a line and a column.
  using Place = std::tuple<std::string, unsigned, unsigned>;

  static Place placeOf(const llvm::DILocation &location);
  [[nodiscard]] std::string nameOf(const std::string &symbol) const;
  /// Returns each IR loop's position in `loops_`, which its copies share.
  std::vector<std::size_t> enrol(std::span<const IrLoop> loops, const Translation &translation);
  [[nodiscard]] std::optional<std::size_t> find(const Place &place) const;

  std::vector<LoopReport> loops_;
  /// Positions in `loops_`: by the loop's start, and by the place of any instruction directly in
  /// it.
  std::map<Place, std::size_t> starts_;
  std::map<Place, std::size_t> bodies_;
  /// The positions of the loops that Clang has added, which the source does not have.
  std::set<std::size_t> unwritten_;
  /// The source's names for the symbols that C++ has mangled.
  std::map<std::string, std::string> plainNames_;
  bool hasLines_;
};

} // namespace lanewise::jit
