// Math functions with vector forms: those of glibc's libmvec, and Lanewise's own.
#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class CallBase;
class Function;
class Type;
} // namespace llvm

namespace lanewise::vectorize {

/// The name, as for double, of the math function that the scalar `call` computes; empty if it has
/// no vector form.
llvm::StringRef mathFunctionOf(const llvm::CallBase &call);

unsigned arityOfMath(llvm::StringRef function);

/// The symbol of that function on a whole register of `bits`. That of a library function is in the
/// x86-64 vector function ABI.
std::string vectorMathSymbol(llvm::StringRef function, const llvm::CallBase &call, unsigned bits);

/// The symbol of one of the functions of `fp=portable`, which the JIT defines for any type of
/// floats or doubles once the passes have run.
std::string ownMathSymbol(llvm::StringRef function, const llvm::Type *type);
/// The inverse; empty for any other function.
llvm::StringRef ownMathFunctionOf(const llvm::Function &function);
/// About how many instructions it takes; zero if Lanewise has no such function.
int operationsOfOwnMath(llvm::StringRef function);

} // namespace lanewise::vectorize
