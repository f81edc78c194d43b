// Running maxima of two channels, whose difference is stored.
// args: n=700; in[2*n]=rand(-i,i); out[n]
// expect: scan
#include <stddef.h>

void running_pair_gap(int n, const int *restrict in, int *restrict out) {
  int left = 0, right = 0;
  for (int i = 0; i < n; i++) {
    left = in[2 * i] > left ? in[2 * i] : left;
    right = in[2 * i + 1] > right ? in[2 * i + 1] : right;
    out[i] = left - right;
  }
}
