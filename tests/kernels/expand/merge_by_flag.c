// Each element comes from one of two streams.
// args: n=1100; side[n]=rand(0,1); left[n]; right[n]; out[n]
// expect: mask count, expand
#include <stddef.h>
#include <stdint.h>

void merge_by_flag(size_t n, const uint8_t *restrict side, const int64_t *restrict left,
                   const int64_t *restrict right, int64_t *restrict out) {
  size_t l = 0, r = 0;
  for (size_t i = 0; i < n; i++)
    if (side[i])
      out[i] = right[r++];
    else
      out[i] = left[l++];
}
