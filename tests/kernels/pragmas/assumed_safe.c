// The pragma promises that the indices differ.
// args: n=1100; index[n]=n-1-i; x[n]
// overlap: never
// expect: gather, scatter
// chosen: znver4 x86-64-v3
#include <stdint.h>

void assumed_safe(int n, const int32_t *index, float *x) {
#pragma clang loop vectorize(assume_safety)
  for (int i = 0; i < n; i++)
    x[index[i]] += i;
}
