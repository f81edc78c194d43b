// What the REPL does with an array besides passing it on: parts of it, plots and files.
#pragma once

#include "cli/repl/workspace.hpp"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace lanewise::cli::repl {

/// Whether the text starts with a variable's name, and is no call or typed value.
bool namesVariable(llvm::StringRef text, const Workspace &workspace);

/// For `x[2]`, `x[-1]`, `x[2:5]`, `m[1][2]` or `m[1, 2]`, a variable that holds just that. Nothing
/// if the text is not a name and then brackets.
std::optional<Variable> partIn(llvm::StringRef text, const Workspace &workspace);

/// Sets each element of such a part to one value, or to those of a list.
void assignPart(llvm::StringRef part, llvm::StringRef text, Workspace &workspace);

/// These two take a variable or a part.
void plotVariable(llvm::StringRef words, const Workspace &workspace);
void saveVariable(llvm::StringRef words, const std::string &path, const Workspace &workspace);

} // namespace lanewise::cli::repl
