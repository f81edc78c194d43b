// Two pointers walk until one meets its end.
// args: n=1100; x[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void pointer_range(const int16_t *x, size_t n, float *out) {
  for (const int16_t *end = x + n; x != end;)
    *out++ = *x++ / 32768.f;
}
