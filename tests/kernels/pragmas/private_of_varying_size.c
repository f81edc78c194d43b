// A private array whose size is known only at run time.
// args: n=1100; size=rand(4,9); x[n]; y[n]
// overlap: never

void private_of_varying_size(int n, int size, const int *x, int *y) {
  int t[size];
#pragma omp simd private(t)
  for (int i = 0; i < n; i++) {
    t[0] = x[i];
    t[1] = 2 * x[i];
    t[2] = 3 * x[i];
    t[3] = 4 * x[i];
    y[i] = t[x[i] & 3];
  }
}
