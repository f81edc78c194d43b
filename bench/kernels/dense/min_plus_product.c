// One step of shortest paths: a matrix product with minimum and plus.
// args: n=48; a[n*n]=rand(1,999); out[n*n]
// gets: znver4 x86-64-v3: vectorized, unroll and jam, outer loop
#include <stdint.h>

void min_plus_product(int n, const int32_t *restrict a, int32_t *restrict out) {
  for (int from = 0; from < n; from++)
    for (int to = 0; to < n; to++) {
      int32_t best = a[from * n + to];
      for (int via = 0; via < n; via++)
        if (a[from * n + via] + a[via * n + to] < best)
          best = a[from * n + via] + a[via * n + to];
      out[from * n + to] = best;
    }
}
