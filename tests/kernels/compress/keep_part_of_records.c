// Writes two of the three fields of each record that is kept.
// args: n=600; x[n]; out[3*n]
#include <stddef.h>

size_t keep_part_of_records(size_t n, const int *restrict x, int *restrict out) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++)
    if (x[i] > 0) {
      out[3 * kept] = x[i], out[3 * kept + 2] = -x[i];
      kept++;
    }
  return kept;
}
