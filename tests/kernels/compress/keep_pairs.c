// Two values are appended for each hit.
// args: n=1100; x[n]; out[2*n]
// expect: compress, fields in words
#include <stddef.h>
#include <stdint.h>

size_t keep_pairs(size_t n, const uint32_t *restrict x, uint32_t *restrict out) {
  size_t k = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] & 1) {
      out[k++] = i;
      out[k++] = x[i];
    }
  return k;
}
