// The array belongs to a function that is inlined.
// args: n=1100; x[n]; y[n]
// overlap: never

static int pick(int value) {
  int t[40];
  t[value & 31] = value;
  t[(value >> 1) & 31] = 7;
  return t[value & 31];
}

void private_in_helper(int n, const int *x, int *y) {
#pragma omp simd
  for (int i = 0; i < n; i++)
    y[i] = pick(x[i]);
}
