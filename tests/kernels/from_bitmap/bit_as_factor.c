// The bit is used as a number.
// args: n=1100; bits[(n+15)//16]=rand(0,65535); x[n]
// expect: bitmap as mask, reduction
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int bit_as_factor(size_t n, const uint16_t *bits, const int32_t *x) {
  int sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += x[i] * (bits[i >> 4] >> (i & 15) & 1);
  return sum;
}
