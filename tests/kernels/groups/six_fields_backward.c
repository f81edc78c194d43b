// The same for an even number that is no power of two, downwards.
// args: n=1100; x[6*n]; out[n]
// expect: interleave group
#include <stddef.h>
#include <stdint.h>

void six_fields_backward(int n, const int32_t *x, int32_t *out) {
  for (int i = n; i-- > 0;)
    out[i] = (x[6 * i] ^ x[6 * i + 1]) + (x[6 * i + 2] & x[6 * i + 3]) - x[6 * i + 4];
}
