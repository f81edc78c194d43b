// Each pair that is written overlaps the one before.
// args: n=600; x[n]; out[n+1]
#include <stddef.h>

size_t keep_overlapping_pairs(size_t n, const int *restrict x, int *restrict out) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0) {
      out[kept] = x[i], out[kept + 1] = -x[i];
      kept++;
    }
  return kept;
}
