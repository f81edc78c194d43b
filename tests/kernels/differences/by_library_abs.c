// A sum of absolute differences through abs.
// args: n=1100; a[n]; b[n]
// expect: sum of absolute differences
// chosen: znver4 x86-64-v3
#include <stdint.h>
#include <stdlib.h>

int by_library_abs(int n, const uint8_t *a, const uint8_t *b) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += abs(a[i] - b[i]);
  return sum;
}
