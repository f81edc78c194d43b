// The functions of glibc's libmvec.
#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class CallBase;
} // namespace llvm

namespace lanewise::vectorize {

/// The name, as for double, of the math function that `call` computes; empty if libmvec has no
/// vector form of it.
llvm::StringRef mathFunctionOf(const llvm::CallBase &call);

/// The symbol of that function on a whole register of `bits`, in the x86-64 vector function ABI.
std::string vectorMathSymbol(llvm::StringRef function, const llvm::CallBase &call, unsigned bits);

} // namespace lanewise::vectorize
