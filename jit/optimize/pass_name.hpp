#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace lanewise::jit {

/// What users call the pass of this class, such as `lanewise-loop` or `instcombine`. Pass managers
/// and adaptors have no name.
std::string passName(llvm::StringRef className, llvm::PassInstrumentationCallbacks &callbacks);

} // namespace lanewise::jit
