// args: n=1100; x[n]; out[n]
// expect: table in registers
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

static const uint8_t low[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
static const uint8_t high[16] = {2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0, 4, 5};

void one_of_two(size_t n, const uint8_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (x[i] > 99 ? high : low)[x[i] & 15];
}
