// A counter that restarts feeds a maximum.
// args: n=1100; x[n]=rand(0,6)
// expect: scan, reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

unsigned longest_run(unsigned n, const uint8_t *x) {
  unsigned run = 0, longest = 0;
  for (unsigned i = 0; i < n; i++) {
    run = x[i] ? run + 1 : 0;
    longest = run > longest ? run : longest;
  }
  return longest;
}
