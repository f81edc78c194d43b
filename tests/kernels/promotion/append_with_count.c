// A filter appends through a count in memory.
// args: n=1100; x[n]; count[1]=0; out[n]
// overlap: never
// expect: promoted, compress
#include <stdint.h>

void append_with_count(int n, const int32_t *x, int32_t *count, int32_t *out) {
  *count = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      out[(*count)++] = x[i];
}
