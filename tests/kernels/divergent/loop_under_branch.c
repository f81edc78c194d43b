// The inner loop would never end for the lanes that skip it.
// args: n=1100; x[n]=pick(0.,rand(.001,1.)); out[n]
// expect: divergent inner loop, masked store
// chosen: znver4 x86-64-v3

void loop_under_branch(int n, const float *restrict x, float *restrict out) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0) {
      float v = x[i];
      do
        v *= 3;
      while (v < 10);
      out[i] = v;
    }
}
