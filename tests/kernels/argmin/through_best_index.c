// The current best is read back through its index.
// args: n=1100; x[n]=pick(nan,0.,-0.,rand(0,40)) if i or n%7==0 else 9.
// expect: index reduction
// chosen: znver4 x86-64-v3

unsigned through_best_index(unsigned n, const double *x) {
  unsigned best = 0;
  for (unsigned i = 1; i < n; i++)
    if (x[i] < x[best])
      best = i;
  return best;
}
