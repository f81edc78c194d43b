// A row leaves its last error past the end, where the next one reads it.
// args: n=30; m=4*n+1; in[n*m]; out[n*m]; error[m+1]
// expect: wavefront
#include <stddef.h>
#include <stdint.h>

void errors_of_one_row(int n, int m, const int *restrict in, int *restrict out,
                       int *restrict error) {
  for (long y = 0; y < n; y++) {
    int right = 0, below = 0;
    for (long x = 0; x < m; x++) {
      int v = in[y * m + x] + (right + error[x + 1]) / 16, e = v - (v > 0 ? 100 : -100);
      out[y * m + x] = v > 0;
      right = 7 * e;
      error[x] = below + 3 * e;
      below = 6 * e;
    }
    error[m] = below;
  }
}
