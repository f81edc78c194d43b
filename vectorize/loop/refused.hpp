#pragma once

#include "vectorize/report/remark.hpp"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

namespace llvm {
class Instruction;
} // namespace llvm

namespace lanewise::vectorize {

/// Why a loop stays scalar, and what the user can change.
struct Verdict {
  Refusal refusal;
  std::string reason;
  std::string hint;
};

/// The error with which any stage gives a loop up.
class Refused : public llvm::ErrorInfo<Refused> {
public:
  // NOLINTNEXTLINE(readability-identifier-naming): ErrorInfo looks for this name.
  static char ID;

  explicit Refused(Verdict verdict) : verdict(std::move(verdict)) {}

  void log(llvm::raw_ostream &out) const override { out << verdict.reason; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  Verdict verdict;
};

inline llvm::Error refuse(Refusal refusal, const llvm::Twine &reason, const llvm::Twine &hint) {
  return llvm::make_error<Refused>(Verdict{refusal, reason.str(), hint.str()});
}

/// " on line 12", or nothing for an instruction with no location.
std::string onLine(const llvm::Instruction *instruction);

} // namespace lanewise::vectorize
