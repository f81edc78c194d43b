// An exclusive or under a condition.
// args: n=1100; x[n]=rand(0,65535)
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

unsigned parity_of_selected(int n, const uint16_t *x) {
  unsigned parity = 0x1234;
  for (int i = 0; i < n; i++)
    if (x[i] & 4)
      parity ^= x[i];
  return parity;
}
