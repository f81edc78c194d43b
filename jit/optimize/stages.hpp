#pragma once

#include <lanewise/report.hpp>

namespace llvm {
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace lanewise::jit {

/// Appends the module as it is now to `stages`, and has it appended again after each pass.
void recordStages(const llvm::Module &module, llvm::PassInstrumentationCallbacks &callbacks,
                  std::vector<StageReport> &stages);

} // namespace lanewise::jit
