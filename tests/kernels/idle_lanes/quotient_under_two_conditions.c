// One quotient is read under a narrow condition, then under another, then in all lanes.
// args: n=1100; a[n]; b[n]; first[n]; second[n]; third[n]
// expect: vectorized

void quotient_under_two_conditions(int n, const float *restrict a, const float *restrict b,
                                   float *restrict first, float *restrict second,
                                   float *restrict third) {
  for (int i = 0; i < n; i++) {
    float x = a[i], y = b[i], sum = x + y, quotient = sum / y;
    if (x > 0.3f)
      first[i] = quotient;
    if (second[i] < 0)
      second[i] = quotient * x;
    third[i] = sum;
  }
}
