// 128-bit arithmetic has no vector form.
// args: n=1100; x[n]=rand(0,2**64-1); out[n]
// expect: vectorized
#include <stddef.h>
#include <stdint.h>

void wide_product(size_t n, const uint64_t *restrict x, uint64_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    unsigned __int128 p = (unsigned __int128)x[i] * 0xa0761d6478bd642fu;
    out[i] = (uint64_t)p ^ (uint64_t)(p >> 64);
  }
}
