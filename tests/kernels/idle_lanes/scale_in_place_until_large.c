// The exit takes float arithmetic, and the loop overwrites what it reads.
// args: n=1100; at=rand(0,n); x[n]=1e30 if i>=at else rand(-1.0,1.0)
// expect: early exit, trap guard

int scale_in_place_until_large(int n, float *x) {
  int i = 0;
  for (; i < n && x[i] * x[i] < 4; i++)
    x[i] *= 3;
  return i;
}
