// Each iteration reloads what the one before stored.
// args: n=1100; b[n]; a[n]
// expect: forwarded, scan
#include <stdint.h>

void prefix_in_memory(int n, const uint32_t *b, uint32_t *a) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] + b[i];
}
