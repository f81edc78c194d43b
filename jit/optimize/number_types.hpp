// Arithmetic for which the front end or the back end would call the compiler's library. It is
// spelled out in every mode, so that all agree, and so that loops can have it in lanes.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace lanewise::jit {

/// Quotients of complex floats and doubles. Only extreme numbers still reach the library.
void spellOutComplexQuotients(llvm::Function &function, bool isRelaxed);

/// Arithmetic on `__bf16`, and the rounding of a double to `_Float16`.
void spellOutHalfRoundings(llvm::Function &function);

} // namespace lanewise::jit
