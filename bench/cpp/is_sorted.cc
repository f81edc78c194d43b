// std::is_sorted
#include <algorithm>

int is_sorted(std::size_t n, const double *x) { return std::is_sorted(x, x + n); }
