// From source to verified IR in which instructions have source locations.
#pragma once

#include "jit/frontend/c_reflection.hpp"
#include "jit/kernel.hpp"
#include "jit/settings.hpp"

#include <lanewise/report.hpp>

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <vector>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

struct Translation {
  std::unique_ptr<llvm::Module> module;
  std::vector<Kernel> kernels;
  std::vector<Diagnostic> diagnostics;
  /// For C, each loop statement, including those for which no IR was made.
  std::vector<LoopStatement> statements;
  /// Whether the source is IR, whose loops are known by their header blocks.
  bool fromIr = false;
  /// False when locations only number the instructions, as for bitcode without debug information.
  bool hasLines = true;
  /// Whether the preprocessor gave out the date or the time, so that no two compiles need agree.
  bool readsClock = false;
};

/// Picks the front end for each source, joins what they make, and admits that.
llvm::Expected<Translation> translate(llvm::StringRef source, const Settings &settings,
                                      const llvm::TargetMachine &machine,
                                      llvm::LLVMContext &context);

/// Runs Clang in this process, on C or C++. The IR is what `clang -O3` would hand to LLVM's passes.
llvm::Expected<Translation> translateC(llvm::StringRef source, const Settings &settings,
                                       const llvm::TargetMachine &machine,
                                       llvm::LLVMContext &context);

/// Reads IR text or bitcode.
llvm::Expected<Translation> translateIr(llvm::StringRef source, const Settings &settings,
                                        const llvm::TargetMachine &machine,
                                        llvm::LLVMContext &context);

} // namespace lanewise::jit
