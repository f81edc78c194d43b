// The pragma stands in for restrict.
// args: n=1100; a[n]; b[n]; out[n]
// overlap: never
// expect: vectorized
// chosen: znver4 x86-64-v3

void simd_without_restrict(int n, const double *a, const double *b, double *out) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    out[i] = a[i] * b[i];
}
