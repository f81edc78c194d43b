// Another store may come between the store and its reload.
// args: n=1100; x[n]; total[n+1]; copy[n]
// expect: forwarded, scan
#include <stddef.h>
#include <stdint.h>

void prefix_beside_store(size_t n, const uint8_t *x, uint8_t *total, uint8_t *copy) {
  for (size_t i = 0; i < n; i++) {
    total[i + 1] = total[i] + x[i];
    copy[i] = x[i] >> 1;
  }
}
