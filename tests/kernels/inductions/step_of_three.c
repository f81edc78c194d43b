// The counter steps past its bound.
// args: n=1100; x[n]; out[(n+2)//3]
// expect: interleave group
// chosen: znver4 x86-64-v3

void step_of_three(int n, const float *restrict x, float *restrict out) {
  for (int i = 0, k = 0; i < n; i += 3)
    out[k++] = x[i] * i;
}
