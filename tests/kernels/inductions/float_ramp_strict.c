// A float induction whose rounding errors must build up as in scalar code.
// args: n=1100; step=.1; x[n]; out[n]
// expect: vectorized

void float_ramp_strict(int n, double step, const double *restrict x, double *restrict out) {
  double t = 3;
  for (int i = 0; i < n; i++) {
    out[i] = x[i] * t;
    t -= step;
  }
}
