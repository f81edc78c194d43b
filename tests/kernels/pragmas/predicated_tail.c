// A pragma asks for a masked tail.
// args: n=1100; x[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void predicated_tail(size_t n, const int32_t *restrict x, int32_t *restrict out) {
#pragma clang loop vectorize(enable) vectorize_predicate(enable)
  for (size_t i = 0; i < n; i++)
    out[i] = x[i] * x[i];
}
