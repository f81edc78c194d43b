// The option `stop-after`, by which a search finds the pass that makes a kernel wrong.
#pragma once

#include <string>

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace lanewise::jit {

/// Lets Lanewise's passes run `limit` times in all, and skips them from then on. LLVM's still run.
/// `lastRun` then names the last pass that ran and its function, unless there were fewer runs.
void limitOwnPasses(unsigned limit, llvm::PassInstrumentationCallbacks &callbacks,
                    std::string &lastRun);

} // namespace lanewise::jit
