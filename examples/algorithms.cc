// The loops of the standard library get their verdicts at the line that calls it.
#include <algorithm>
#include <span>

float level(std::span<const float> x, std::span<float> above) {
  if (x.empty())
    return 0;
  const float low = *std::min_element(x.begin(), x.end());
  const float high = *std::max_element(x.begin(), x.end());
  const std::size_t n = std::min(x.size(), above.size());
  std::transform(x.begin(), x.begin() + n, above.begin(), [=](float each) { return each - low; });
  return high - low;
}
