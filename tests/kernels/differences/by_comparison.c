// The larger byte minus the smaller.
// args: n=1100; a[n]; b[n]
// expect: sum of absolute differences
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

uint32_t by_comparison(const uint8_t *a, const uint8_t *b, size_t n) {
  uint32_t sum = 0;
  for (; n; n--, a++, b++)
    if (*a > *b)
      sum += *a - *b;
    else
      sum += *b - *a;
  return sum;
}
