// A period that must carry on from the first step.
// args: n=1109; x[n]; out[n]
// expect: aligned stores
#include <stddef.h>

void with_period(size_t n, const unsigned *restrict x, unsigned *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] + (unsigned)(i % 8);
}
