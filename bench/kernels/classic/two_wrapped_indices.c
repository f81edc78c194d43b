// Scalar expansion: two trailing indices start at the far end.
// args: n=4000; x[n]; curve[n]
// gets: znver4 x86-64-v3: vectorized, peeled, previous value

void two_wrapped_indices(int n, const float *restrict x, float *restrict curve) {
  int back1 = n - 1, back2 = n > 1 ? n - 2 : 0;
  for (int i = 0; i < n; i++) {
    curve[i] = x[i] - 2 * x[back1] + x[back2];
    back2 = back1;
    back1 = i;
  }
}
