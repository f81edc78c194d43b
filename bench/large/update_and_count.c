// Three passes over two arrays of 134 MB.
// args: n=2**25; x[n]=1.0+i%7; y[n]=1.0
long update_and_count(long n, float *x, float *y) {
  for (long i = 0; i < n; i++)
    y[i] = 0.5f * y[i] + x[i];
  for (long i = 0; i < n; i++)
    x[i] = 0.25f * (x[i] + y[i]);
  long above = 0;
  for (long i = 0; i < n; i++)
    above += x[i] > y[i];
  return above;
}
