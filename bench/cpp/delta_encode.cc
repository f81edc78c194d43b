// std::adjacent_difference
#include <cstdint>
#include <numeric>

void delta_encode(std::size_t n, const std::int32_t *__restrict x, std::int32_t *__restrict out) {
  std::adjacent_difference(x, x + n, out);
}
