// What Clang's syntax tree knows and the IR does not.
#pragma once

#include "jit/kernel.hpp"

#include <lanewise/report.hpp>

#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace lanewise::jit {

/// The signature and the stated extents of a function definition.
Kernel reflectKernel(const clang::FunctionDecl &function);

/// The place of each `for`, `while` and `do` in a definition, apart from `do ... while (0)`.
std::vector<LoopReport> loopStatements(const clang::FunctionDecl &function);

} // namespace lanewise::jit
