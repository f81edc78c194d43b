// Indirect addressing: the index is computed from a float.
// args: n=4000; x[n]=rand(0.,254.9); table[256]; out[n]
// gets: znver4 x86-64-v3: vectorized, fields in words, gather

void interpolate_table(int n, const float *restrict x, const float *restrict table,
                       float *restrict out) {
  for (int i = 0; i < n; i++) {
    int k = (int)x[i];
    out[i] = table[k] + (x[i] - k) * (table[k + 1] - table[k]);
  }
}
