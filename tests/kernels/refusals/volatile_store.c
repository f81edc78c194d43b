// Each store to a volatile object must happen, in order.
// args: n=1100; x[n]; port[1]
// refuse: side-effect
#include <stddef.h>
#include <stdint.h>

void volatile_store(size_t n, const uint32_t *restrict x, uint32_t *restrict port) {
  for (size_t i = 0; i < n; i++)
    *(volatile uint32_t *)port = x[i];
}
