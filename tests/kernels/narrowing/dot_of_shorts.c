// A widening dot product at the extremes of 16 bits.
// args: n=1100; a[n]=pick(-32768,rand(-32768,32767)); b[n]=pick(-32768,32767)
// expect: reduction
// chosen: znver4 x86-64-v3
#include <stdint.h>

int64_t dot_of_shorts(int n, const int16_t *a, const int16_t *b) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
