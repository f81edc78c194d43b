// Where `llvm::Expected` becomes `lanewise::Error`.
#pragma once

#include <llvm/Support/Error.h>

namespace lanewise {

void unwrap(llvm::Error error);

template <typename T> T unwrap(llvm::Expected<T> expected) {
  unwrap(expected.takeError());
  return std::move(*expected);
}

} // namespace lanewise
