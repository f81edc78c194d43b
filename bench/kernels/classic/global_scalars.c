// Global scalars: a factor and a counter that the output might overlap.
// args: n=4000; x[n]; out[n]
// gets: znver4 x86-64-v3: vectorized, promoted, mask count

float gain = 1.5f;
int clipped;

int global_scalars(int n, const float *x, float *out) {
  clipped = 0;
  for (int i = 0; i < n; i++) {
    out[i] = x[i] * gain;
    if (out[i] > 1) {
      out[i] = 1;
      clipped++;
    }
  }
  return clipped;
}
