// The larger of each half of two packed words.
// args: n=300; a[n]=rand(0,2**32-1); b[n]=rand(0,2**32-1); y[n]
// gets: znver4 x86-64-v3: vectorized, fields side by side
#include <stdint.h>

static inline uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

void larger_halves(int64_t n, const uint32_t *a, const uint32_t *b, uint32_t *y) {
  while (n--)
    y[n] = larger(a[n] >> 16, b[n] >> 16) << 16 | larger(a[n] & 65535, b[n] & 65535);
}
