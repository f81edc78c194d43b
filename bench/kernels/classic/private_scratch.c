// Array expansion: each iteration fills and reads a small array.
// args: n=2000; t[n]=rand(0.,1.); knots[4]; out[n]
// gets: znver4 x86-64-v3: vectorized

void private_scratch(int n, const float *restrict t, const float *restrict knots,
                     float *restrict out) {
  for (int i = 0; i < n; i++) {
    float p[4];
    for (int k = 0; k < 4; k++)
      p[k] = knots[k];
    for (int level = 3; level > 0; level--)
      for (int k = 0; k < level; k++)
        p[k] += t[i] * (p[k + 1] - p[k]);
    out[i] = p[0];
  }
}
