// Dependence testing: reads run ahead of writes at twice their speed.
// args: n=4000; x[2*n]=rand(0,65535)
// gets: znver4 x86-64-v3: vectorized, records in lanes, interleave group
#include <stdint.h>

void halve_in_place(int n, uint16_t *x) {
  for (int i = 0; i < n; i++)
    x[i] = (x[2 * i] + x[2 * i + 1] + 1) / 2;
}
