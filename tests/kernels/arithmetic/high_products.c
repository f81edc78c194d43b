// The upper halves of signed and unsigned 32-bit products.
// args: n=1100; a[n]=rand(-2**31,2**31-1); b[n]=rand(-2**31,2**31-1); out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void high_products(int n, const int32_t *a, const int32_t *b, uint32_t *out) {
  for (int i = 0; i < n; i++)
    out[i] = (uint32_t)((int64_t)a[i] * b[i] >> 32) ^
             (uint32_t)((uint64_t)(uint32_t)a[i] * (uint32_t)b[i] >> 32);
}
