// A template, constexpr and std::clamp
#include <algorithm>
#include <cstdint>
#include <limits>

template <typename Sample> constexpr Sample mix(Sample a, Sample b) {
  using Limits = std::numeric_limits<Sample>;
  return std::clamp<int>(a + b, Limits::min(), Limits::max());
}

void mix_saturating(std::size_t n, const std::int16_t *__restrict a,
                    const std::int16_t *__restrict b, std::int16_t *__restrict out) {
  std::transform(a, a + n, b, out, mix<std::int16_t>);
}
