// The sum needs nine bits, and its half does not.
// args: n=1100; a[n]; b[n]; out[n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void rounded_average(size_t n, const uint8_t *a, const uint8_t *b, uint8_t *out) {
  while (n--)
    *out++ = (*a++ + *b++ + 1) / 2;
}
