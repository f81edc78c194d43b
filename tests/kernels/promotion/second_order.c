// A recurrence of second order stays serial, in registers.
// args: n=1100; x[n]; y[n+2]
// expect: forwarded, serial cycle

void second_order(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i + 2] = x[i] + 0.5f * y[i + 1] - 0.25f * y[i];
}
