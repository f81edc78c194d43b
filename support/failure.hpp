// The error that travels in `llvm::Expected` until the API turns it into `lanewise::Error`.
#pragma once

#include <lanewise/error.hpp>

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace lanewise {

class Failure : public llvm::ErrorInfo<Failure> {
public:
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name for the class's tag.

  Failure(ErrorCode code, std::string text, std::vector<Diagnostic> diagnostics)
      : code(code), text(std::move(text)), diagnostics(std::move(diagnostics)) {}

  /// Prints the diagnostics, and then `text`.
  void log(llvm::raw_ostream &out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  ErrorCode code;
  std::string text;
  std::vector<Diagnostic> diagnostics;
};

/// `text` names the cause and says what to do next.
llvm::Error fail(ErrorCode code, const llvm::Twine &text, std::vector<Diagnostic> diagnostics = {});

/// Where `llvm::Expected` becomes `lanewise::Error`.
void unwrap(llvm::Error error);

template <typename T> T unwrap(llvm::Expected<T> expected) {
  unwrap(expected.takeError());
  return std::move(*expected);
}

} // namespace lanewise
