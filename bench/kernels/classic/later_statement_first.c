// Reordering: the first statement reads what the second wrote one step ago.
// args: n=4000; rain[n]; runoff[n+1]; river[n]
// gets: znver4 x86-64-v3: vectorized, previous value

void later_statement_first(int n, const float *restrict rain, float *restrict runoff,
                           float *restrict river) {
  for (int i = 0; i < n; i++) {
    river[i] = runoff[i] * 0.75f + rain[i];
    runoff[i + 1] = rain[i] * rain[i];
  }
}
