// Two vectors in each iteration.
// args: n=200; x[32*n]; out[32*n]
// gets: znver4 x86-64-v3: vectorized, wider vectors, rerolled
#include <stddef.h>
#include <stdint.h>

typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));

void vector_unrolled(size_t n, const uint8_t *x, uint8_t *out) {
  for (size_t i = 0; i < n; i++, x += 32, out += 32) {
    bytes a = *(const bytes *)x, b = *(const bytes *)(x + 16);
    *(bytes *)out = a ^ (a >> 1);
    *(bytes *)(out + 16) = b ^ (b >> 1);
  }
}
