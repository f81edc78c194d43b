// std::min_element
#include <algorithm>

std::size_t argmin(std::size_t n, const float *x) { return std::min_element(x, x + n) - x; }
