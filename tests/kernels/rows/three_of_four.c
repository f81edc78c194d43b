// args: n=1100; v[3*n]; p[4*n]
// expect: records in lanes
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

void three_of_four(size_t n, const int16_t *restrict v, int16_t *restrict p) {
  for (size_t i = 0; i < n; i++)
    for (int c = 0; c < 3; c++)
      p[4 * i + c] += v[3 * i + c] >> 1;
}
