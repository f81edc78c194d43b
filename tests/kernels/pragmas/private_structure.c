// A private structure, with an array in it.
// args: n=1100; x[n]; y[n]
// overlap: never

void private_structure(int n, const int *x, int *y) {
  struct {
    int first;
    int rest[40];
  } s;
#pragma omp simd private(s)
  for (int i = 0; i < n; i++) {
    s.first = x[i];
    s.rest[x[i] & 31] = i;
    s.rest[(x[i] >> 1) & 31] = -i;
    y[i] = s.rest[x[i] & 31] + s.first;
  }
}
