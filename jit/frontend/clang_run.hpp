// Clang in this process, on one C or C++ source.
#pragma once

#include "jit/settings.hpp"

#include <lanewise/report.hpp>

#include <clang/AST/ASTConsumer.h>
#include <llvm/Support/Error.h>

#include <functional>
#include <memory>
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// What to do with the syntax tree.
struct ClangTask {
  /// Whether more of the program is to follow, as for a precompiled header.
  bool isPrefix = false;
  std::function<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance &)> begin;
  /// Runs if there was no error, while the tree and the consumer still exist.
  std::function<void(clang::CompilerInstance &)> end;
};

struct ClangOutcome {
  std::vector<Diagnostic> diagnostics;
  /// Whether the preprocessor gave out the date or the time.
  bool readsClock = false;
};

/// `settings.language` is C or C++. The functions that the prelude defines are made static.
llvm::Expected<ClangOutcome> runClang(llvm::StringRef source, const Settings &settings,
                                      const llvm::TargetMachine &machine, const ClangTask &task);

/// Calls `visit` with each function that the declaration defines, in namespaces and classes too.
/// Those of a precompiled header are left out.
void forEachDefinition(clang::Decl &declaration,
                       llvm::function_ref<void(clang::FunctionDecl &)> visit);

} // namespace lanewise::jit
