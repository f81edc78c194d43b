// The diagonal has a store of its own, in a branch.
// args: n=70; a[n*n]=n*4.0 if i%(n+1)==0 else rand(0.,1.); l[n*n]
// expect: shared terms
// overlap: never
#include <math.h>

void cholesky_with_branch(int n, const double *a, double *l) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double s = 0;
      for (int k = 0; k < j; k++)
        s += l[i * n + k] * l[j * n + k];
      if (i == j)
        l[i * n + j] = sqrt(a[i * n + i] - s);
      else
        l[i * n + j] = (a[i * n + j] - s) / l[j * n + j];
    }
}
