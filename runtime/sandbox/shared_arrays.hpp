// The arrays of one call, in memory that the host shares with one worker.
#pragma once

#include "runtime/sandbox/protocol.hpp"
#include "support/descriptor.hpp"

#include <lanewise/value.hpp>

#include <map>

namespace lanewise::sandbox {

/// In the worker, this much is unmapped on each side of an array.
constexpr std::uint64_t guardBytes = std::uint64_t{1} << 20;

class SharedArrays {
public:
  /// An array ends against its guard, or as near to it as `alignment` lets it.
  explicit SharedArrays(std::size_t alignment = 1) : alignment_(alignment) {}

  /// An array of zeros. It may outlive this object.
  Array allocate(const Element &element, std::size_t size);

  /// Whether the array is one that `allocate` made, or a part of one.
  [[nodiscard]] bool holds(const Array &array) const;

  /// Where the worker finds an array that is held.
  struct Place {
    Mapping pages;
    std::uint64_t address;
  };
  [[nodiscard]] Place placeOf(const Array &array) const;

  /// The file that holds the arrays, or -1 if there are none.
  [[nodiscard]] int file() const { return file_.get(); }

private:
  void grow(std::uint64_t size);

  std::size_t alignment_;
  Descriptor file_;
  std::uint64_t fileSize_ = 0;
  /// Far from where Linux puts a program, its heap, its libraries and its stack.
  std::uint64_t nextAddress_ = std::uint64_t{1} << 40;
  /// By their address in the host.
  std::map<std::uint64_t, Mapping> mappings_;
};

} // namespace lanewise::sandbox
