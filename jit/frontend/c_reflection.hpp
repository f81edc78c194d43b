// What Clang's syntax tree knows and the IR does not.
#pragma once

#include "jit/kernel.hpp"

#include <lanewise/report.hpp>

#include <utility>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace lanewise::jit {

/// What reports call a function: "sum", "sum<float>" or "Image::blur". A lambda has the name of the
/// function around it.
std::string nameOf(const clang::FunctionDecl &function);
/// Its named namespaces, as in "image::filters::".
std::string scopeOf(const clang::FunctionDecl &function);

/// The signature of a function definition, and what it states about its arrays.
Kernel reflectKernel(const clang::FunctionDecl &function);

struct LoopStatement {
  /// Only its place is filled in.
  LoopReport loop;
  /// The line and column at which the IR says that it starts: under `omp simd`, the pragma's.
  std::pair<unsigned, unsigned> start;
  /// Whether `omp simd collapse` makes it part of the loop around it.
  bool collapsed = false;
  /// Whether `omp parallel for` asks for threads, and whether it needs nothing of OpenMP but those.
  bool asksForThreads = false;
  bool isIndependent = false;
};

/// Each `for`, `while` and `do` in a definition, apart from `do ... while (0)` and those of
/// lambdas, in source order.
/// Sets `synchronizes` if the function has an OpenMP directive that is not for a loop.
std::vector<LoopStatement> loopStatements(const clang::FunctionDecl &function, bool &synchronizes);

} // namespace lanewise::jit
