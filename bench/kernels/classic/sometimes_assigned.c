// Scalar expansion: a temporary keeps its value unless a test passes.
// args: n=4000; quote[n]; size[n]; value[n]
// gets: znver4 x86-64-v3: vectorized, scan

void sometimes_assigned(int n, const float *restrict quote, const float *restrict size,
                        float *restrict value) {
  float price = 1;
  for (int i = 0; i < n; i++) {
    if (quote[i] > 0)
      price = quote[i];
    value[i] = price * size[i];
  }
}
