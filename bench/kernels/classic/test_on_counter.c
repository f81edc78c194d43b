// Control flow: the branch depends only on the counter.
// args: n=4000; fade=500; x[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, split range

void test_on_counter(int n, int fade, const float *restrict x, float *restrict out) {
  for (int i = 0; i < n; i++)
    if (i < fade)
      out[i] = x[i] * i / fade;
    else
      out[i] = x[i];
}
