#pragma once

#include "jit/extent.hpp"

#include <lanewise/signature.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace lanewise::jit {

/// What a kernel's code takes for granted about an array, besides its type and its extent.
struct Premises {
  /// If it has several, from the outermost in; and as they are written, such as "[n][3]".
  std::vector<Extent> dimensions;
  std::string spelling;
  /// In bytes, a power of two.
  std::uint64_t alignment = 1;
  /// The bytes that can be read, unless the pointer is null.
  std::uint64_t leastBytes = 0;
  bool nonNull = false;
  /// Whether the extent is only a lower bound on what the kernel uses, as in `x[static 1]`.
  bool openEnded = false;
  /// `restrict` or `noalias`: what is written is not reached through this and another pointer.
  bool exclusive = false;
  /// The same holds between arrays whose C types differ in more than their sign, and this names the
  /// type. It is empty for one that may alias any other.
  std::string aliasClass;
  /// For a struct, those of all that it holds, which may share memory with it.
  std::vector<std::string> memberClasses;
  /// Whether C++ has the elements within a `std::array` or a `std::span`.
  bool isWrapped = false;
  /// For a span, the elements in each of its items, as in `std::span<std::array<float, 3>>`.
  std::uint64_t itemLength = 1;
};

/// An external function of a module.
struct Kernel {
  Signature signature;
  /// Its name in the IR, which an `asm` label makes differ from the signature's.
  std::string symbol;
  /// Its namespaces, as in "image::filters::".
  std::string scope;
  /// One of each for each parameter.
  std::vector<Extent> extents;
  std::vector<Premises> premises;
  /// Whether a C function pointer can call it.
  bool usesCConvention = true;
  /// The symbols of others that its code can reach, and what it needs of a CPU beyond its module.
  std::vector<std::string> imports;
  std::vector<std::string> features;

  [[nodiscard]] bool answersTo(std::string_view name) const {
    return name == signature.name || name == scope + signature.name;
  }

  /// The value for which a parameter is compiled: a number, or the elements of an array.
  struct Constant {
    std::size_t position = 0;
    std::size_t count = 0;
    std::vector<std::uint8_t> bytes;
    std::vector<std::size_t> shape;
  };
  std::vector<Constant> constants;
};

} // namespace lanewise::jit
