// A pointer trails another, starting from a separate value.
// args: n=1100; first[1]; x[n]; out[n]
// expect: peeled
#include <stddef.h>
#include <stdint.h>

void trailing_pointer(size_t n, const uint16_t *first, const uint16_t *x, uint16_t *out) {
  const uint16_t *before = first;
  for (const uint16_t *p = x; p != x + n; before = p++)
    *out++ = *p - *before;
}
