// std::transform of two spans
#include <algorithm>
#include <span>

void saxpy(std::size_t n, float a, const float *__restrict x, float *__restrict y) {
  const std::span xs(x, n);
  const std::span ys(y, n);
  std::transform(xs.begin(), xs.end(), ys.begin(), ys.begin(),
                 [a](float p, float q) { return a * p + q; });
}
