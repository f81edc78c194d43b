// Only eight iterations at a time are independent.
// args: n=1100; k=rand(8,12); x[n+k]
// expect: vectorized
// chosen: znver4 x86-64-v3
#include <stdint.h>

void simd_safe_length(int n, int k, uint32_t *x) {
#pragma omp simd safelen(8)
  for (int i = 0; i < n; i++)
    x[i + k] = x[i] + 1;
}
