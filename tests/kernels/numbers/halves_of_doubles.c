// Doubles just off the ties between halves, which rounding to a float first would put on them.
// args: n=1100; x[n]=(rand(1024,2047)+0.5+pick(0.,1e-9,-1e-9))*pick(1.,-0.001953125,2.**-24,64.)
// args: y[n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void halves_of_doubles(size_t n, const double *restrict x, uint16_t *restrict y) {
  for (size_t i = 0; i < n; i++) {
    _Float16 half = (_Float16)x[i];
    __builtin_memcpy(&y[i], &half, sizeof half);
  }
}
