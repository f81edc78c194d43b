// std::copy_if
#include <algorithm>
#include <cstdint>

std::size_t filter_below(std::size_t n, const std::int32_t *__restrict x, std::int32_t limit,
                         std::int32_t *__restrict out) {
  return std::copy_if(x, x + n, out, [&](std::int32_t each) { return each < limit; }) - out;
}
