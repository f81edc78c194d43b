// A running minimum goes backward, in place.
// args: n=1100; a[n]
// expect: scan
#include <stddef.h>
#include <stdint.h>

void suffix_minimum(size_t n, int16_t *a) {
  for (size_t i = n; i > 1; i--)
    a[i - 2] = a[i - 1] < a[i - 2] ? a[i - 1] : a[i - 2];
}
