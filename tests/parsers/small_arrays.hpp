#pragma once

#include <lanewise/error.hpp>
#include <lanewise/value.hpp>

namespace lanewise::parsers {

/// Refuses what would be legal and slow.
inline Array allocateSmall(const Element &element, std::size_t size) {
  constexpr std::size_t most = 4096;
  if (size > most || element.size() > most)
    throw Error(ErrorCode::TooLarge, "too large to fuzz");
  return Array::zeros(element, size);
}

} // namespace lanewise::parsers
