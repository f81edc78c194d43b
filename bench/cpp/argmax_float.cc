// std::ranges::max_element
#include <algorithm>
#include <span>

std::size_t argmax_float(const float *score, std::size_t n) {
  const std::span scores(score, n);
  return std::ranges::max_element(scores) - scores.begin();
}
