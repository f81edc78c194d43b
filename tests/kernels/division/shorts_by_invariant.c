// 16-bit quotients, with -32768 divided by -1 in int.
// args: n=1100; d=pick(-1,1,-32768,rand(2,300)); x[n]=pick(-32768,rand(-32768,32767)); out[n]
// expect: division by multiplication
// chosen: znver4 x86-64-v3
#include <stdint.h>

void shorts_by_invariant(unsigned n, int16_t d, const int16_t *x, int16_t *out) {
  for (unsigned i = 0; i < n; i++)
    out[i] = x[i] / d;
}
