// Back substitution that takes the oldest results first.
// args: n=70; u[n*n]=rand(0.,.02); x[n]
// expect: shared terms
#include <stddef.h>
#include <stdint.h>

void solve_upwards(size_t n, const double *restrict u, double *restrict x) {
  for (size_t done = 0; done < n; done++) {
    const size_t i = n - 1 - done;
    double s = x[i];
    for (size_t j = 0; j < done; j++)
      s -= u[i * n + n - 1 - j] * x[n - 1 - j];
    x[i] = s / (1 + u[i * n + i]);
  }
}
