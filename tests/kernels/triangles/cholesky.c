// Each row of the factor is a forward substitution, with the diagonal apart.
// args: n=70; a[n*n]=n*4.0 if i%(n+1)==0 else rand(0.,1.)
// expect: shared terms
#include <math.h>

void cholesky(int n, double a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (int k = 0; k < i; k++)
      a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(a[i][i]);
  }
}
