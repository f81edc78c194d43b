// std::inner_product
#include <cstdint>
#include <numeric>

std::int32_t dot_i8(std::size_t n, const std::uint8_t *x, const std::int8_t *w) {
  return std::inner_product(x, x + n, w, 0);
}
