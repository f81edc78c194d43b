// The counter itself is divided.
// args: n=1100; columns=rand(1,40); row[n]; column[n]
// expect: division by multiplication
// chosen: znver4 x86-64-v3
#include <stdint.h>

void row_and_column(int n, int columns, int32_t *restrict row, int32_t *restrict column) {
  for (int i = 0; i < n; i++) {
    row[i] = i / columns;
    column[i] = i % columns;
  }
}
