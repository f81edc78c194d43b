// Lanes past the exit overflow, so the scalar loop repeats a run that has stored and counted.
// args: n=1100; at=rand(0,n); x[n]=1e30 if i>at else 5 if i==at else rand(-1.0,1.0); out[n]
// expect: early exit, trap guard

int copy_until_large(int n, const float *x, float *out) {
  int positive = 0;
  for (int i = 0; i < n && x[i] * x[i] < 4; i++) {
    out[i] = x[i] + 1;
    positive += x[i] > 0;
  }
  return positive;
}
