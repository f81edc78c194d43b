#include "support/failure.hpp"

namespace lanewise {

char Failure::ID;

void Failure::log(llvm::raw_ostream &out) const {
  for (const Diagnostic &diagnostic : diagnostics)
    out << diagnostic.rendered;
  out << text;
}

llvm::Error fail(ErrorCode code, const llvm::Twine &text, std::vector<Diagnostic> diagnostics) {
  return llvm::make_error<Failure>(code, text.str(), std::move(diagnostics));
}

void unwrap(llvm::Error error) {
  if (!error)
    return;
  // LLVM's handlers are not built to be unwound, so the throw comes after them.
  ErrorCode code = ErrorCode::InternalError;
  std::string message;
  std::vector<Diagnostic> diagnostics;
  llvm::handleAllErrors(
      std::move(error),
      [&](const Failure &failure) {
        code = failure.code;
        message = failure.message();
        diagnostics = failure.diagnostics;
      },
      [&](const llvm::ErrorInfoBase &other) { message = other.message(); });
  throw Error(code, message, std::move(diagnostics));
}

} // namespace lanewise
