// Signed and unsigned products of 64 bits, of which 32 are kept.
// args: n=300; a[n]=pick(-2**31,2**31-1,rand(-2**31,2**31-1))
// args: b[n]=pick(-2**31,-1,rand(-2**31,2**31-1)); x[n]; y[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void upper_halves_of_products(int n, const int32_t *a, const int32_t *b, int32_t *restrict x,
                              uint32_t *restrict y) {
  for (int i = 0; i < n; i++) {
    x[i] = ((int64_t)a[i] * b[i] + (int64_t)b[i] * -77777 + (1 << 30)) >> 31;
    y[i] = (uint64_t)(uint32_t)a[i] * (uint32_t)b[i] >> 32;
  }
}
