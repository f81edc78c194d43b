// Expands runs of equal values, most of which are short.
// args: n=500; values[n]; runs[n]=pick(1,1,1,2,2,3,5,20); out[20*n]
// overlap: never
// gets: znver4 x86-64-v3: scalar
#include <stdint.h>

int expand_runs(const int32_t *values, const uint8_t *runs, int n, int32_t *out) {
  int at = 0;
  for (int r = 0; r < n; r++)
    for (int k = 0; k < runs[r]; k++)
      out[at++] = values[r];
  return at;
}
