// A flag takes one constant value if any element passes.
// args: n=1100; x[n]=nan if rand(0,2*n)==0 else 1.
// expect: last value
// chosen: znver4 x86-64-v3

int any_seen(int n, const float *x) {
  int status = 200;
  for (int i = 0; i < n; i++)
    if (x[i] != x[i])
      status = 422;
  return status;
}
