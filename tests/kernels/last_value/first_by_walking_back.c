// Walking backward, the last write is the lowest index.
// args: n=1100; x[n]=rand(0,n)
// expect: reversed access, last value
// chosen: znver4 x86-64-v3
#include <stdint.h>

unsigned first_by_walking_back(unsigned n, const uint16_t *x) {
  unsigned first = n;
  for (unsigned i = n; i > 0; i--)
    if (x[i - 1] < 2)
      first = i - 1;
  return first;
}
