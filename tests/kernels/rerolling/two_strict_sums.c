// Two float sums in source order must stay two.
// args: n=1100; x[2*n]
// expect: serial cycle
#include <stddef.h>

float two_strict_sums(size_t n, const float *x) {
  float even = 0, odd = 0;
  for (size_t i = 0; i < n; i++) {
    even += x[2 * i];
    odd += x[2 * i + 1];
  }
  return even + odd;
}
