// A unit triangle, with pointers that may overlap.
// args: n=70; l[n*n]=rand(0.,.02); x[n]
// expect: shared terms
#include <stddef.h>
#include <stdint.h>

void solve_in_place(size_t n, const float *l, float *x) {
  for (size_t i = 1; i < n; i++) {
    const float *row = l + i * n;
    float s = x[i];
    for (size_t j = 0; j < i; j++)
      s -= row[j] * x[j];
    x[i] = s;
  }
}
