// The phase at the start is a parameter.
// args: n=1100; phase=rand(0,99); dither[16]; x[n]; out[n]
// expect: periodic index, table in registers
// chosen: znver4 x86-64-v3
#include <stdint.h>

void starts_mid_period(unsigned n, unsigned phase, const int16_t *restrict dither,
                       const int16_t *restrict x, int16_t *restrict out) {
  for (unsigned i = 0; i < n; i++)
    out[i] = x[i] + dither[(i + phase) & 15];
}
