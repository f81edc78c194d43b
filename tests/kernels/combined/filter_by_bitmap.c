// A bitmap is the mask of a compress.
// args: n=1100; bits[(n+7)//8]; x[n]; out[n]
// expect: bitmap as mask, masked load, mask count
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

size_t filter_by_bitmap(size_t n, const uint8_t *restrict bits, const float *restrict x,
                        float *restrict out) {
  size_t k = 0;
  for (size_t i = 0; i < n; i++)
    if (bits[i / 8] >> (i % 8) & 1)
      out[k++] = x[i];
  return k;
}
