#pragma once

#include "jit/extent.hpp"

#include <lanewise/signature.hpp>

#include <string>
#include <vector>

namespace lanewise::jit {

/// An external function of a module.
struct Kernel {
  Signature signature;
  /// Its name in the IR, which an `asm` label makes differ from the signature's.
  std::string symbol;
  /// One for each parameter.
  std::vector<Extent> extents;
  /// Whether a C function pointer can call it.
  bool usesCConvention = true;
};

} // namespace lanewise::jit
