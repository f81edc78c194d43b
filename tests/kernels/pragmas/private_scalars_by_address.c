// Private scalars stay in memory, since a pointer chooses among them.
// args: n=1100; x[n]; y[n]
// overlap: never

void private_scalars_by_address(int n, const int *x, int *y) {
  int a, b, c;
  int *places[3];
#pragma omp simd private(a, b, c, places)
  for (int i = 0; i < n; i++) {
    a = b = c = i;
    places[0] = &a;
    places[1] = &b;
    places[2] = &c;
    *places[(unsigned)x[i] % 3] = x[i];
    y[i] = *places[i % 3] + 2 * b;
  }
}
