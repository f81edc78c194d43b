#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>

namespace llvm {
class CallBase;
} // namespace llvm

namespace lanewise::vectorize {

/// What the user can change so that this call no longer stands in a loop's way.
std::string hintOn(const llvm::CallBase &call);

/// Whether it is a call that Clang makes for the product or quotient of complex numbers.
bool isComplexArithmetic(const llvm::CallBase &call);

/// What would give vector forms to the math functions among a loop's calls, if anything would.
std::optional<std::string> hintOnMath(llvm::ArrayRef<const llvm::CallBase *> calls,
                                      const TargetDescription &target);

} // namespace lanewise::vectorize
