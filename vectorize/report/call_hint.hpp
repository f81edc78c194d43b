#pragma once

#include <string>

namespace llvm {
class CallBase;
} // namespace llvm

namespace lanewise::vectorize {

/// What the user can change so that this call no longer stands in a loop's way.
std::string hintOn(const llvm::CallBase &call);

/// Whether it is a call that Clang makes for the product or quotient of complex numbers.
bool isComplexArithmetic(const llvm::CallBase &call);

} // namespace lanewise::vectorize
