// A reversed load and store of one array.
// args: n=1100; x[n]; y[n]
// expect: reversed access
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void count_down_in_place(size_t n, uint16_t *x, const uint16_t *y) {
  while (n--)
    x[n] = x[n] * 3 + y[n];
}
