// Nine bits are needed between a byte load and a byte store.
// args: n=1100; a[n]; b[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void rounded_average(size_t n, const uint8_t *a, const uint8_t *b, uint8_t *out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (a[i] + b[i] + 1) >> 1;
}
