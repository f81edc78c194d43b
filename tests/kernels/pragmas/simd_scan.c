// A prefix sum by the scan directive.
// args: n=1100; x[n]; y[n]
// overlap: never

void simd_scan(int n, const int *x, int *y) {
  int sum = 0;
#pragma omp simd reduction(inscan, + : sum)
  for (int i = 0; i < n; i++) {
    sum += x[i];
#pragma omp scan inclusive(sum)
    y[i] = sum;
  }
}
