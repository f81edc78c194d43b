// Another store changes some elements before they are reloaded.
// args: n=1100; x[n]; y[n+16]
#include <stddef.h>
#include <stdint.h>

void overwritten_on_the_way(size_t n, const int32_t *restrict x, int32_t *restrict y) {
  for (size_t i = 0; i < n; i++) {
    y[i + 16] = y[i] ^ x[i];
    if (x[i] > 0)
      y[i + 8] = 0;
  }
}
