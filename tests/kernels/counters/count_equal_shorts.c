// Matches between two 16-bit arrays.
// args: n=1100; a[n]=rand(0,2); b[n]=rand(0,2)
// expect: mask count
// chosen: znver4 x86-64-v3
#include <stdint.h>

int count_equal_shorts(int n, const int16_t *a, const int16_t *b) {
  int same = 0;
  for (int i = 0; i < n; i++)
    if (a[i] == b[i])
      ++same;
  return same;
}
