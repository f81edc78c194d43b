// A group that is walked backward.
// args: n=1100; z[2*n]; out[2*n]
// expect: interleave group
// chosen: znver4 x86-64-v3

void reversed_pairs(int n, const float *restrict z, float *restrict out) {
  for (int i = n - 1; i >= 0; i--) {
    out[2 * i] = z[2 * i] + z[2 * i + 1];
    out[2 * i + 1] = z[2 * i] * z[2 * i + 1];
  }
}
