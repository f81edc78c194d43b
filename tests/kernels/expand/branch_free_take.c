// The load always happens, and the counter moves on only for some.
// args: n=1100; step[n]=rand(0,1); dense[n]; out[n]
// expect: mask count, scan, gather
#include <stdint.h>

void branch_free_take(unsigned n, const uint8_t *restrict step, const int16_t *restrict dense,
                      int16_t *restrict out) {
  unsigned k = 0;
  for (unsigned i = 0; i < n; i++) {
    out[i] = dense[k];
    k += step[i] != 0;
  }
}
