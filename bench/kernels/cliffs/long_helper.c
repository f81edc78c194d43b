// Hashes two columns with a long static inline helper and combines them.
// args: n=2000; out[n]; a[n]; b[n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

#define STIR(k)                                                                                    \
  x += y;                                                                                          \
  y = (y << (k) | y >> (32 - (k))) ^ x;                                                            \
  x += 0x9e3779b9u * (k);
#define STIR4(k) STIR(k) STIR(k + 3) STIR(k + 7) STIR(k + 12)

static inline uint32_t stir(uint32_t x, uint32_t y) {
  STIR4(1);
  STIR4(2);
  STIR4(3);
  STIR4(4);
  STIR4(5);
  STIR4(6);
  STIR4(7);
  STIR4(8);
  STIR4(9);
  STIR4(10);
  return x ^ y;
}

void long_helper(uint32_t *restrict out, const uint32_t *restrict a, const uint32_t *restrict b,
                 size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = stir(a[i], b[i]) - stir(b[i], (uint32_t)i);
}
