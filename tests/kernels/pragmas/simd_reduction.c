// A reduction clause, on values whose sum is exact in any order.
// args: n=1100; x[n]=rand(-99,99)
// expect: serial cycle
// chosen: znver4 x86-64-v3

float simd_reduction(int n, const float *x) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}
