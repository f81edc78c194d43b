// Sums the power of a spectrum in bands that widen with frequency.
// args: n=40; edges[n+1]=i+i*i//8; spectrum[2*(n+n*n//8)]; bands[n]
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, rerolled, reduction
void band_energy(const float *spectrum, const int *edges, float *bands, int n) {
  for (int b = 0; b < n; b++) {
    float energy = 0;
    for (int k = edges[b]; k < edges[b + 1]; k++)
      energy += spectrum[2 * k] * spectrum[2 * k] + spectrum[2 * k + 1] * spectrum[2 * k + 1];
    bands[b] = energy;
  }
}
