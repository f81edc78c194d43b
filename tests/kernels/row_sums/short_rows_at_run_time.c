// Rows that turn out short go through the lanes of the outer loop.
// args: n=300; width=rand(1,9); x[n+width]; weights[width]; out[n]
// gets: znver4 x86-64-v3: vectorized, length guard
#include <stddef.h>
#include <stdint.h>

void short_rows_at_run_time(size_t n, size_t width, const uint8_t *restrict x,
                            const uint8_t *restrict weights, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t total = 0;
    for (size_t k = 0; k < width; k++)
      total += x[i + k] * weights[k];
    out[i] = total;
  }
}
