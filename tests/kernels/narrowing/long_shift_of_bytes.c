// A shift count that is valid for int and too large for a byte.
// args: n=1100; x[n]; by[n]=rand(0,20); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void long_shift_of_bytes(size_t n, const uint8_t *restrict x, const uint8_t *restrict by,
                         uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (x[i] << by[i]) | (x[i] >> by[i]);
}
