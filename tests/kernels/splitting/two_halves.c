// Other work before and after a point that is given at run time.
// args: n=1100; at=rand(0,n); x[n]; y[n]
// expect: split range
void two_halves(long n, long at, const double *restrict x, double *restrict y) {
  for (long i = 0; i < n; i++)
    if (i < at)
      y[i] = x[i] * 2;
    else
      y[i] = x[i - at] + 1;
}
