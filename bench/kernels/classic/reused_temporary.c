// Scalar expansion: one temporary serves two statements.
// args: n=4000; x[n]; y[n]; sum[n]; product[n]
// gets: znver4 x86-64-v3: vectorized

void reused_temporary(int n, const float *restrict x, const float *restrict y, float *restrict sum,
                      float *restrict product) {
  float t;
  for (int i = 0; i < n; i++) {
    t = x[i] + y[i];
    sum[i] = t * t;
    t = x[i] * y[i];
    product[i] = t + sum[i];
  }
}
