// What the passes tell the user, besides the verdicts on loops.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class DebugLoc;
class Instruction;
} // namespace llvm

namespace lanewise::vectorize {

/// What a pass did at one place, or why it did nothing.
struct RewriteRemark {
  static RewriteRemark at(const llvm::Instruction &place, std::string pass, std::string subject);
  void moveTo(const llvm::DebugLoc &location);
  void addTechnique(const std::string &technique);
  void refuseForBudget();

  /// The pass's name in the option `disable`.
  std::string pass;
  /// The IR function, and the place in the source; empty and zero without debug locations.
  std::string function;
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  /// What was looked at, such as "8 stores".
  std::string subject;
  /// For a rewrite: the most lanes in a vector, and short names such as "narrowing".
  unsigned width = 1;
  std::vector<std::string> techniques;
  /// Otherwise: a stable name for the cause, the cause in words, and what the user can change.
  std::string code;
  std::string reason;
  std::string hint;

  [[nodiscard]] bool isApplied() const { return code.empty(); }
};

} // namespace lanewise::vectorize
