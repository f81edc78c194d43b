// A search tests four elements in each iteration.
// args: n=1100; at=rand(0,n); key=7; x[n]=7 if i==at else rand(8,99)
// expect: rerolled, early exit
#include <stddef.h>
#include <stdint.h>

size_t unrolled_search(size_t n, int16_t key, const int16_t *x) {
  size_t i = 0;
  for (; i + 4 <= n; i += 4) {
    if (x[i] == key)
      return i;
    if (x[i + 1] == key)
      return i + 1;
    if (x[i + 2] == key)
      return i + 2;
    if (x[i + 3] == key)
      return i + 3;
  }
  return i;
}
