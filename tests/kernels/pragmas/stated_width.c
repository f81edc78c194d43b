// A pragma states the width and the interleave.
// args: n=1100; x[n]; out[n]
// expect: vectorized
// chosen: znver4 x86-64-v3

void stated_width(int n, const float *restrict x, float *restrict out) {
#pragma clang loop vectorize_width(4) interleave_count(2)
  for (int i = 0; i < n; i++)
    out[i] = x[i] * 3;
}
