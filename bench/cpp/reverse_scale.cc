// Reverse iterators
#include <algorithm>
#include <span>

void reverse_scale(int n, const float *__restrict x, float *__restrict out) {
  const std::span<const float> xs(x, std::max(n, 0));
  std::transform(xs.rbegin(), xs.rend(), out, [](float each) { return 2 * each; });
}
