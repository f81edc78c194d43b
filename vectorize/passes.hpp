// The table of Lanewise's passes. The JIT, the plugin, `disable`, `stop-after`, stages and timings
// all read it.
#pragma once

#include "vectorize/pass_context.hpp"

#include <functional>
#include <optional>

namespace lanewise::vectorize {

/// The places among LLVM's scalar passes at which ours run, in order.
enum class Phase : std::uint8_t {
  /// Variables are in registers. The inliner follows.
  Source,
  /// Loops are rotated and counted. SROA follows.
  Counted,
  /// Small arrays are in registers. GVN follows, and removes what these leave behind.
  Promoted,
  /// Redundant loads are gone, and invariants are hoisted.
  Hoisted,
  Loops,
  /// The loops that stayed scalar are unrolled.
  Blocks,
  /// InstCombine must not follow, since it moves shuffles and negations to places of its own.
  Last,
};

struct Pass {
  /// What LLVM's instrumentation, stages and `opt` call it.
  llvm::StringRef name() const { return fullName; }
  /// What `disable` and remarks call it.
  llvm::StringRef shortName() const { return fullName.split('-').second; }
  /// Whether the name is its own, or that of the pass which it serves.
  bool answersTo(llvm::StringRef given) const { return given == shortName() || given == serves; }

  llvm::StringRef fullName;
  Phase phase;
  llvm::PreservedAnalyses (*run)(const PassContext &);
  llvm::StringRef contract;
  llvm::StringRef serves;
};

/// In the order in which they run.
llvm::ArrayRef<Pass> passTable();
/// Null if no pass of ours has this full name.
const Pass *findPass(llvm::StringRef fullName);
bool isEnabled(const Pass &pass, llvm::ArrayRef<std::string> disabled);

/// The program that runs the passes.
struct PassHost {
  /// Nothing if the function is to be left alone.
  std::function<std::optional<PassSetup>(llvm::Function &, llvm::FunctionAnalysisManager &)> setUp;
  std::function<void(llvm::Function &, Remarks)> report;
};

/// Runs the enabled passes of one phase, or only those of them that answer to a name. LLVM's
/// instrumentation sees each as a pass of its own.
class RunPhase : public llvm::PassInfoMixin<RunPhase> {
public:
  RunPhase(Phase phase, PassHost host, llvm::StringRef only = {})
      : phase_(phase), host_(std::move(host)), only_(only) {}

  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses) const;

private:
  Phase phase_;
  PassHost host_;
  std::string only_;
};

} // namespace lanewise::vectorize
