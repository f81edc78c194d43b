// Multiplies a long double by one of two powers of two. The back end added to the exponent as if
// the format had no explicit leading bit (llvm-project#128528).
// args: n=100; x[n]; out[n]
#include <stddef.h>
#include <stdint.h>

void long_product_of_choice(size_t n, const int32_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (int32_t)((long double)(x[i] > 0 ? 16u : 2u) * 123.25L);
}
