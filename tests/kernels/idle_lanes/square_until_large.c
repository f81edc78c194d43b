// A lane that leaves the inner loop would overflow in one more iteration.
// args: n=1100; limit=9; x[n]=pick(0.5,1.5,3.0,1e30); steps[n]
// expect: divergent inner loop, trap guard

void square_until_large(int n, int limit, const float *restrict x, int *restrict steps) {
  for (int i = 0; i < n; i++) {
    int step = 0;
    for (float value = x[i]; step < limit && value < 1e9f; step++)
      value = value * value + 0.1f;
    steps[i] = step;
  }
}
