// A histogram in a reduction clause.
// args: n=1100; x[n]; y[8]
// overlap: never

void reduction_of_array(int n, const int *x, int *y) {
  int counts[8] = {0};
#pragma omp simd reduction(+ : counts)
  for (int i = 0; i < n; i++)
    counts[x[i] & 7] += i;
  for (int k = 0; k < 8; k++)
    y[k] = counts[k];
}
