// All loads come first, and the pointers move.
// args: n=1100; a[n]; b[n]; out[n]
// gets: znver4: vectorized, rerolled
#include <stddef.h>
#include <stdint.h>

void loads_then_stores(size_t n, const int16_t *a, const int16_t *b, int16_t *out) {
  for (; n >= 4; n -= 4, a += 4, b += 4, out += 4) {
    int s0 = a[0] + b[0], s1 = a[1] + b[1], s2 = a[2] + b[2], s3 = a[3] + b[3];
    out[0] = s0 >> 1;
    out[1] = s1 >> 1;
    out[2] = s2 >> 1;
    out[3] = s3 >> 1;
  }
}
