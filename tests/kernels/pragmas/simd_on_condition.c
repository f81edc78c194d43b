// The pragma promises nothing unless its condition holds.
// args: n=1100; distinct=0; x[n]=rand(0,7); y[8]
// overlap: never

void simd_on_condition(int n, int distinct, const int *x, int *y) {
#pragma omp simd if (distinct)
  for (int i = 0; i < n; i++)
    y[x[i]] += i;
}
