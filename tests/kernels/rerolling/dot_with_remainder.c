// A second loop adds the remainder to one of the accumulators.
// args: n=1100; x[n]; y[n]
// fp: relaxed
// expect: rerolled, reduction

float dot_with_remainder(int n, const float *x, const float *y) {
  float a = 0, b = 0, c = 0;
  int i = 0;
  for (; i < n - 2; i += 3) {
    a += x[i] * y[i];
    b += x[i + 1] * y[i + 1];
    c += x[i + 2] * y[i + 2];
  }
  for (; i < n; i++)
    a += x[i] * y[i];
  return a + b + c;
}
