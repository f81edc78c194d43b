// A filter of the third order reads its own results.
// args: n=1100; x[n]; y[n+3]
// fp: relaxed
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

void filter_through_memory(int n, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++)
    y[i + 3] = x[i] + 0.5 * y[i + 2] - 0.25 * y[i + 1] + 0.1 * y[i];
}
