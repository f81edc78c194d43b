// An alignment with two rows of memory, and a gap that each row carries.
// args: n=600; m=n//8+1; a[n]=rand(0,3); b[m]=rand(0,3); h[m+1]; e[m+1]; ends[n]
// expect: matrix scan
#include <stddef.h>
#include <stdint.h>

static int most(int a, int b) { return a > b ? a : b; }

void affine_gaps(int n, int m, const uint8_t *a, const uint8_t *b, int *h, int *e, int *ends) {
  for (int i = 0; i < n; i++) {
    int diagonal = h[0], left = -i, gap = -99;
    const int letter = a[i];
    h[0] = left;
    for (int j = 1; j <= m; j++) {
      int up = h[j];
      e[j] = most(e[j] - 1, up - 3);
      gap = most(gap - 1, left - 3);
      left = most(diagonal + (letter == b[j - 1] ? 2 : -1), most(e[j], gap));
      diagonal = up;
      h[j] = left;
    }
    ends[i] = left;
  }
}
