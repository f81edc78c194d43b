// With two lanes, each masked store writes one of them, from a vector of wider numbers.
// args: n=300; a[5*n]; c[5*n]; x[5*n]
// expect: vectorized
#include <stddef.h>
#include <stdint.h>

void one_narrowed_member(size_t n, const uint16_t *restrict a, const int64_t *restrict c,
                         uint16_t *restrict x) {
  for (size_t i = 0; i < n; i++)
    x[5 * i + 1] = (uint16_t)(a[5 * i + 1] > c[5 * i + 1] ? a[5 * i + 1] : c[5 * i + 1]);
}
