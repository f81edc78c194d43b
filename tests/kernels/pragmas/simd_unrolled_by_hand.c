// Iterations are independent, but the two halves of one are not.
// args: n=1100; index[2*n]=i//2; y[n]
// overlap: never

void simd_unrolled_by_hand(int n, const int *restrict index, int *restrict y) {
#pragma omp simd
  for (long i = 0; i < n; i++) {
    y[index[2 * i]] += 3;
    y[index[2 * i + 1]] += 3;
  }
}
