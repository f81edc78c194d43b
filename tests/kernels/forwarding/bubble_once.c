// The next element is stored only at times, and loaded always.
// args: n=1100; x[n]
// expect: forwarded
#include <stdint.h>

void bubble_once(int n, int16_t *x) {
  for (int i = 1; i < n; i++)
    if (x[i - 1] > x[i]) {
      const int16_t larger = x[i - 1];
      x[i - 1] = x[i];
      x[i] = larger;
    }
}
