// The right neighbour wraps around by a remainder.
// args: n=1100; x[n]; out[n]
// expect: split range

void next_modulo(int n, const float *restrict x, float *restrict out) {
  for (int i = 0; i < n; i++)
    out[i] = x[(i + 1) % n] - x[i];
}
