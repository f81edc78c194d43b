// A polynomial is evaluated from its last coefficient.
// args: n=1100; t=.9; c[n]
// fp: relaxed
// expect: reversed access, polynomial reduction
// chosen: znver4 x86-64-v3

double horner_backward(int n, double t, const double *c) {
  double value = 0;
  for (int i = n - 1; i >= 0; i--)
    value = value * t + c[i];
  return value;
}
