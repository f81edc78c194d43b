// Keeps LLVM 22 from its known faults. Every workaround is a change to the IR, so that it reaches
// whichever program generates the code.
#pragma once

#include <llvm/IR/PassManager.h>

#include <cstdint>
#include <vector>

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace lanewise::vectorize {

/// Where a function's IR goes next.
enum class Destination : std::uint8_t {
  /// To LLVM's scalar passes. Any of them may make a pattern that the next gets wrong.
  Optimizer,
  /// Straight to a back end that `protectBackEnd` has prepared.
  OwnBackEnd,
  /// To any program, which may optimize it again before it generates code.
  Elsewhere,
};

/// Applies the workarounds that the destination needs. Returns whether any did something.
bool avoidFaults(llvm::Function &function, const llvm::MCSubtargetInfo &cpu,
                 Destination destination);

class AvoidFaultsPass : public llvm::PassInfoMixin<AvoidFaultsPass> {
public:
  explicit AvoidFaultsPass(const llvm::MCSubtargetInfo &cpu,
                           Destination destination = Destination::Optimizer)
      : cpu_(cpu), destination_(destination) {}

  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses) const;
  static bool isRequired() { return true; }

private:
  const llvm::MCSubtargetInfo &cpu_;
  Destination destination_;
};

/// From now on, this process's x86 back end avoids the faults for which a machine pass costs less
/// than a change to the IR.
void protectBackEnd();

std::vector<llvm::StringRef> workaroundNames();

/// Leaves a function open to one fault, to learn whether a test finds it or LLVM still has it.
void skipWorkaround(llvm::Function &function, llvm::StringRef name);
bool skipsWorkaround(const llvm::Function &function, llvm::StringRef name);

} // namespace lanewise::vectorize
