// std::inclusive_scan
#include <cstdint>
#include <numeric>

void prefix_sum(std::size_t n, const std::uint32_t *__restrict x, std::uint32_t *__restrict out) {
  std::inclusive_scan(x, x + n, out);
}
