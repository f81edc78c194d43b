// The greatest value in three of four channels, from the end, in the frames that are marked.
// args: n=700; x[4*n]=rand(-30000,30000); marks[n]=rand(0,1); out[3]
// expect: reduction
#include <stddef.h>

static int greater(int a, int b) { return a > b ? a : b; }

void peaks_by_channel(int n, const int *x, const int *marks, int *out) {
  int a = -5, b = -6, d = -7;
  for (int i = n; i-- > 0;) {
    int p = x[4 * i], q = x[4 * i + 1], s = x[4 * i + 3];
    if (marks[i])
      a = greater(a, p), b = greater(b, q), d = greater(d, s);
  }
  out[0] = a, out[1] = b, out[2] = d;
}
