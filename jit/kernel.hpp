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

  /// The value for which a parameter is compiled: a number, or the elements of an array.
  struct Constant {
    std::size_t position = 0;
    std::size_t count = 0;
    std::vector<std::uint8_t> bytes;
  };
  std::vector<Constant> constants;
};

} // namespace lanewise::jit
