// Arrays that share memory, and must go on sharing it wherever they are copied to.
#pragma once

#include <lanewise/value.hpp>

#include <cstdint>
#include <vector>

namespace lanewise {

inline std::uint64_t addressOf(const Array &array) {
  return reinterpret_cast<std::uintptr_t>(array.bytes().data());
}

/// An array, and the address by which its overlap with others is judged.
struct Placed {
  explicit Placed(Array &array) : Placed(array, addressOf(array)) {}
  Placed(Array &array, std::uint64_t start) : array(&array), start(start) {}

  [[nodiscard]] std::uint64_t end() const { return start + array->bytes().size(); }

  Array *array;
  std::uint64_t start;
};

/// Arrays that overlap, directly or by way of others. An empty array goes with one that it touches,
/// since it may mark a place in that.
struct Cluster {
  std::uint64_t start;
  std::uint64_t end;
  std::vector<Placed> members;
};

/// Each array is in one cluster, most of them alone.
std::vector<Cluster> clustersOf(std::vector<Placed> arrays);

/// An array of the element, size and shape of `model`, which starts `offset` bytes into `block` and
/// keeps that alive.
Array viewInto(const Array &block, std::size_t offset, const Array &model);

/// The same, with the elements of `model`.
Array copyInto(const Array &block, std::size_t offset, const Array &model);

} // namespace lanewise
