// Strides that are often 1, and sometimes 0 or negative.
// args: n=1100; sx=pick(1,1,1,3,-1,0); sy=pick(1,1,1,2,0); x[6*n+1]; y[2*n+1]
// expect: stride guard
// chosen: znver4 x86-64-v3

void variable_strides(int n, const float *restrict x, int sx, float *restrict y, int sy) {
  x += 3 * n;
  for (int i = 0; i < n; i++)
    y[i * sy] += x[i * sx];
}
