// std::accumulate
#include <cstdint>
#include <numeric>

std::size_t count_lines(std::size_t n, const std::uint8_t *text) {
  return std::accumulate(text, text + n, std::size_t{0},
                         [](std::size_t lines, auto each) { return lines + (each == '\n'); });
}
