// The commands that look at kernels and change nothing. Each takes the rest of its line, in which a
// kernel's name may be left out for the one that was last defined or called.
#pragma once

#include "cli/repl/workspace.hpp"

#include <llvm/ADT/StringRef.h>

namespace lanewise::cli::repl {

void showVerdicts(llvm::StringRef words, const Workspace &workspace);
void showPlans(llvm::StringRef words, const Workspace &workspace);
void showIr(llvm::StringRef words, const Workspace &workspace);
void showPasses(llvm::StringRef words, const Workspace &workspace);
void showAssembly(llvm::StringRef words, const Workspace &workspace);
void showDefinitions(llvm::StringRef words, const Workspace &workspace);
void checkCall(llvm::StringRef call, const Workspace &workspace);
void benchCall(llvm::StringRef call, const Workspace &workspace);

/// The report with only what it says of this kernel and the functions that it calls.
Report reportOn(std::string_view kernel, Report report, const Workspace &workspace);

} // namespace lanewise::cli::repl
