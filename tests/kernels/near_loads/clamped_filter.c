// The radius is a parameter, and indices are clamped.
// args: n=1100; radius=3; x[n]; weight[7]; out[n]
// expect: adjacent within borders, outer loop

void clamped_filter(int n, int radius, const float *restrict x, const float *restrict weight,
                    float *restrict out) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = -radius; k <= radius; k++) {
      int j = i + k < 0 ? 0 : i + k > n - 1 ? n - 1 : i + k;
      sum += x[j] * weight[k + radius];
    }
    out[i] = sum;
  }
}
