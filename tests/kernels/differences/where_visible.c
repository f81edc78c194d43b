// Only some pixels count.
// args: n=1100; a[n]; b[n]; visible[n]=rand(0,1)
// expect: masked load, sum of absolute differences
// chosen: znver4 x86-64-v3
#include <stdint.h>
#include <stdlib.h>

unsigned where_visible(int n, const uint8_t *a, const uint8_t *b, const uint8_t *visible) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++)
    if (visible[i])
      sum += abs(a[i] - b[i]);
  return sum;
}
