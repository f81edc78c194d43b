// An inclusive sum carried through memory.
// args: n=1100; x[n]
// expect: forwarded, scan
// chosen: znver4 x86-64-v3
#include <stdint.h>

void in_place_bytes(int n, uint8_t *x) {
  for (int i = 1; i < n; i++)
    x[i] += x[i - 1];
}
