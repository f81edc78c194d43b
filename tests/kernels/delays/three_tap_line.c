// A chain of two delays.
// args: n=1100; x[n]; out[n]
// expect: previous value
// chosen: znver4 x86-64-v3
#include <stdint.h>

void three_tap_line(int n, const int16_t *restrict x, int16_t *restrict out) {
  int16_t one = 3, two = -4;
  for (int i = 0; i < n; i++) {
    out[i] = (x[i] + 2 * one + two) >> 2;
    two = one;
    one = x[i];
  }
}
