// std::find
#include <algorithm>
#include <cstdint>

std::size_t find_i32(std::size_t n, const std::int32_t *x, std::int32_t key) {
  return std::find(x, x + n, key) - x;
}
