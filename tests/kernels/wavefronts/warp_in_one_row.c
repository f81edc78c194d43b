// Time warping with one row of memory, whose border is set anew for each.
// args: n=600; m=n//8+1; a[n]; b[m]; row[m+1]
// expect: wavefront
#include <math.h>

void warp_in_one_row(int n, int m, const float *restrict a, const float *restrict b,
                     float *restrict row) {
  for (int i = 0; i < n; i++) {
    float diagonal = row[0];
    row[0] = 9;
    for (int j = 1; j <= m; j++) {
      float up = row[j];
      row[j] = fabsf(a[i] - b[j - 1]) + fminf(diagonal, fminf(up, row[j - 1]));
      diagonal = up;
    }
  }
}
