// The element before is read only at times, and never before the array.
// args: n=1100; starts[n]=i==0 or rand(0,5)==0; x[n]; out[n]
// overlap: never
// expect: forwarded, scan
#include <stdint.h>

void sum_by_segments(int n, const uint8_t *starts, const uint32_t *x, uint32_t *out) {
  for (int i = 0; i < n; i++)
    out[i] = starts[i] ? x[i] : out[i - 1] + x[i];
}
