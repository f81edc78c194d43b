// Part of the body must run in the order of the iterations.
// args: n=1100; x[n]; y[8]
// overlap: never

void simd_ordered_part(int n, const int *x, int *y) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
#pragma omp ordered simd
    y[x[i] & 7] += i;
  }
}
