// A comparison and a right shift need bits that the store drops.
// args: n=1100; a[n]=rand(-128,127); b[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void high_bits_matter(size_t n, const int8_t *restrict a, const uint8_t *restrict b,
                      int8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int v = a[i] * b[i] * 3;
    out[i] = v > 40000 ? v >> 11 : v;
  }
}
