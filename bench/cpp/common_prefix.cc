// std::mismatch
#include <algorithm>
#include <cstdint>

std::size_t common_prefix(std::size_t n, const std::uint8_t *a, const std::uint8_t *b) {
  return std::mismatch(a, a + n, b).first - a;
}
