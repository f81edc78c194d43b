// An LU factorization, row by row.
// args: n=70; a[n*n]=n*4.0 if i%(n+1)==0 else rand(0.,1.)
// expect: shared terms
#include <stddef.h>
#include <stdint.h>

void doolittle(int n, float *a) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      float s = a[i * n + j];
      for (int k = 0; k < j; k++)
        s -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = s / a[j * n + j];
    }
    for (int j = i; j < n; j++) {
      float s = a[i * n + j];
      for (int k = 0; k < i; k++)
        s -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = s;
    }
  }
}
