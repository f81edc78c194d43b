// Takes one lane of a wrapping difference, beside a signed difference from a splat of that lane.
// InstCombine reuses the second with its promise not to wrap (llvm-project#199782).
// args: n=100; a[4*n]; b[4*n]; spread[4*n]; out[n]
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int32_t ints __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));

void difference_beside_splat(size_t n, const int32_t *restrict a, const int32_t *restrict b,
                             int32_t *restrict spread, uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    ints u, v;
    memcpy(&u, a + 4 * i, sizeof u);
    memcpy(&v, b + 4 * i, sizeof v);
    ints all = (__builtin_shufflevector(u, u, 0, 0, 0, 0) | 0x100) - (v & 0xff);
    memcpy(spread + 4 * i, &all, sizeof all);
    out[i] = ((words)(u | 0x100) - (words)(v & 0xff))[0];
  }
}
