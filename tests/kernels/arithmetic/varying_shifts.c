// Each lane has its own shift count.
// args: n=1100; x[n]=rand(-32768,32767); by[n]=rand(0,15); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void varying_shifts(int n, const int16_t *restrict x, const uint8_t *restrict by,
                    int16_t *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = (x[i] >> by[i]) ^ ((uint16_t)x[i] << by[i]);
}
