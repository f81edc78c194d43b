// One array runs forward and the other backward, under a mask.
// args: n=1100; x[n]; out[n]
// expect: reversed access, masked store
// chosen: znver4 x86-64-v3

void opposite_directions(int n, const double *x, double *out) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      out[n - 1 - i] = -x[i];
}
