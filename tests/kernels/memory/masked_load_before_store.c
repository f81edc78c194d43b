// The load of x[i + 3] moves ahead of the store, and the select that uses it stays behind.
// args: n=300; a[n]; b[n]; c[n]; x[n+3]; y[n]
// expect: masked load, masked store

void masked_load_before_store(int n, const int *a, const int *b, const int *c, int *x, int *y) {
  for (int i = 0; i < n; i++)
    switch (a[i] & 3) {
    case 2:
      x[i] = b[i];
      __attribute__((fallthrough));
    case 0:
    case 3:
      y[i] = (int)((unsigned)i - (unsigned)(a[i] == 64 ? c[i] : x[i + 3]));
    }
}
