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

} // namespace lanewise
