// Writes a chosen lane of each two-lane vector, and returns the sum of the old second lanes.
// args: n=1000; pairs[2*n]; which[n]=rand(0,1); fresh=77
#include <stddef.h>
#include <stdint.h>

typedef int32_t pair __attribute__((vector_size(8)));

int32_t swap_into_lane(int32_t *restrict pairs, const uint8_t *restrict which, size_t n,
                       int32_t fresh) {
  pair *p = (pair *)pairs;
  int32_t total = 0;
  for (size_t i = 0; i < n; i++) {
    int32_t second = p[i][1];
    p[i][which[i] & 1] = fresh;
    total += second;
  }
  return total;
}
