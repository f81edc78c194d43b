// Each byte has its own divisor.
// args: n=1100; a[n]; b[n]=rand(1,255); out[n]
// expect: division in floating point
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void bytes_by_varying(size_t n, const uint8_t *restrict a, const uint8_t *restrict b,
                      uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = a[i] / b[i];
}
