// A complex dot product of integers.
// args: n=700; a[2*n]; b[2*n]; out[2]
// expect: reduction
#include <stddef.h>
#include <stdint.h>

void complex_total(size_t n, const uint32_t *a, const uint32_t *b, uint32_t *out) {
  uint32_t re = 0, im = 0;
  for (size_t i = 0; i < n; i++, a += 2, b += 2) {
    re += a[0] * b[0] - a[1] * b[1];
    im += a[0] * b[1] + a[1] * b[0];
  }
  out[0] = re, out[1] = im;
}
