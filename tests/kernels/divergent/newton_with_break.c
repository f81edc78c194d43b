// An inner loop with two exits, whose counter is used after it.
// args: n=1100; x[n]=rand(.01,900.); root[n]; steps[n]
// expect: divergent inner loop
// chosen: znver4 x86-64-v3
#include <math.h>
#include <stddef.h>
#include <stdint.h>

void newton_with_break(size_t n, const double *restrict x, double *restrict root,
                       uint8_t *restrict steps) {
  for (size_t i = 0; i < n; i++) {
    double r = 1;
    int k;
    for (k = 0; k < 8; k++) {
      if (fabs(r * r - x[i]) < 1e-6)
        break;
      r = (r + x[i] / r) / 2;
    }
    root[i] = r;
    steps[i] = k;
  }
}
