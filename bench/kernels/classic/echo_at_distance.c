// Dependence testing: a true dependence at distance 12.
// args: n=4000; dry[n]; wet[n+12]
// gets: znver4 x86-64-v3: vectorized, forwarded

void echo_at_distance(int n, const float *restrict dry, float *restrict wet) {
  for (int i = 0; i < n; i++)
    wet[i + 12] = dry[i] + 0.4f * wet[i];
}
