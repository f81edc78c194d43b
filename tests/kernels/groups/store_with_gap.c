// The middle field of each record must not be written.
// args: n=1100; x[n]; records[3*n]
// expect: whole rows
// chosen: znver4
#include <stddef.h>

void store_with_gap(size_t n, const double *restrict x, double *restrict records) {
  for (size_t i = 0; i < n; i++) {
    records[3 * i] = x[i];
    records[3 * i + 2] = -x[i];
  }
}
