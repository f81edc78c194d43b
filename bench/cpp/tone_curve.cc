// A range-based for over a span
#include <cstdint>
#include <span>

void tone_curve(std::size_t n, const std::uint8_t (&__restrict curve)[256],
                const std::uint8_t *__restrict in, std::uint8_t *__restrict out) {
  for (const std::uint8_t pixel : std::span(in, n))
    *out++ = curve[pixel];
}
