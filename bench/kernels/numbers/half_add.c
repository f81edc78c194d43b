// Adds two arrays of half-precision floats.
// args: n=4000; out[n]; a[n]=rand(0x2000,0x5000); b[n]=rand(0x2000,0x5000)+pick(0,0x8000)
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void half_add(uint16_t *restrict out, const uint16_t *restrict a, const uint16_t *restrict b,
              size_t n) {
  _Float16 *sum = (_Float16 *)out;
  const _Float16 *x = (const _Float16 *)a, *y = (const _Float16 *)b;
  for (size_t i = 0; i < n; i++)
    sum[i] = x[i] + y[i];
}
