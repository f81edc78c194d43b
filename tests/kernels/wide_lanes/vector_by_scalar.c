// Widens eight bytes at a run-time pitch, and scales them by a scalar of their own.
// args: n=300; pitch=11; in[pitch*n]; gains[n]; out[8*n]
// expect: wider vectors
#include <stddef.h>
#include <stdint.h>

typedef uint8_t few_bytes __attribute__((vector_size(8), aligned(1), may_alias));
typedef int16_t halves __attribute__((vector_size(16), aligned(1), may_alias));

void vector_by_scalar(int n, int pitch, const uint8_t *in, const int16_t *gains, int16_t *out) {
  for (int i = 0; i < n; i++, in += pitch) {
    halves v = __builtin_convertvector(*(const few_bytes *)in, halves) * gains[i];
    v[5] = (int16_t)i;
    ((halves *)out)[i] = v;
  }
}
