// Half-precision arithmetic under a condition.
// args: n=1100; a[n]; b[n]; out[n]
// expect: vectorized

void chosen_halves(int n, const float *restrict a, const float *restrict b, float *restrict out) {
  for (int i = 0; i < n; i++) {
    _Float16 x = a[i], y = b[i];
    out[i] = y > 0 ? (_Float16)(x / y) : x;
  }
}
