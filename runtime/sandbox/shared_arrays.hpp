// The arrays of one call, in memory that the host shares with one worker.
#pragma once

#include "runtime/sandbox/descriptor.hpp"
#include "runtime/sandbox/protocol.hpp"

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
  Array allocate(Kind kind, std::size_t size);

  /// Where the worker finds an array that `allocate` made.
  struct Place {
    Mapping pages;
    std::uint64_t address;
  };
  [[nodiscard]] Place placeOf(const Array &array) const { return places_.at(array.bytes().data()); }

  /// The file that holds the arrays, or -1 if there are none.
  [[nodiscard]] int file() const { return file_.get(); }

private:
  std::size_t alignment_;
  Descriptor file_;
  std::uint64_t fileSize_ = 0;
  /// Far from where Linux puts a program, its heap, its libraries and its stack.
  std::uint64_t nextAddress_ = std::uint64_t{1} << 40;
  std::map<const void *, Place> places_;
};

} // namespace lanewise::sandbox
