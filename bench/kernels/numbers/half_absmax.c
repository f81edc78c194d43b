// The largest magnitude of a half-precision tensor.
// args: n=4000; a[n]=rand(0x2c00,0x4400)+pick(0,0x8000)
// gets: znver4 x86-64-v3: vectorized, exact float extreme
#include <stddef.h>
#include <stdint.h>

float half_absmax(size_t n, const uint16_t *a) {
  const _Float16 *x = (const _Float16 *)a;
  _Float16 best = 0;
  for (size_t i = 0; i < n; i++) {
    _Float16 v = x[i] < 0 ? -x[i] : x[i];
    if (v > best)
      best = v;
  }
  return best;
}
