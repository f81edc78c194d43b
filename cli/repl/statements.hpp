// The REPL's own small language: `x = VALUE`, `x`, `x[1]`, `x[1] = 2`, `f(1, x, n=2)` and `x =
// f(...)`.
#pragma once

#include "cli/repl/workspace.hpp"

#include <llvm/ADT/StringRef.h>

namespace lanewise::cli::repl {

/// Whether a line that starts an input is a statement, and not C.
bool isStatement(llvm::StringRef line, const Workspace &workspace);

/// Runs a statement and prints its outcome. Returns whether it has changed a variable.
bool execute(llvm::StringRef statement, Workspace &workspace);

/// A call with its arguments evaluated. Arrays that the kernel may write are copies.
struct Call {
  std::string kernel;
  Arguments arguments;
  /// For each parameter that is given a variable, its name.
  std::map<std::string, std::string> variables;
};

Call evaluateCall(llvm::StringRef text, const Workspace &workspace);

} // namespace lanewise::cli::repl
