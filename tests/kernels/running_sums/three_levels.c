// A sum of sums of running sums.
// args: n=1100; x[n]
// expect: scan, sum of running sums
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t three_levels(size_t n, const int8_t *x) {
  uint32_t a = 1, b = 2, c = 3;
  for (size_t i = 0; i < n; i++) {
    a += x[i];
    b += a;
    c += b;
  }
  return a ^ b ^ c;
}
