// The pragma stands in for restrict.
// args: n=1100; a[n]; b[n]; out[n]
// overlap: never

void simd_without_restrict(int n, const double *a, const double *b, double *out) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    out[i] = a[i] * b[i];
}
