// The length of a short row.
// args: n=1000; dimensions=3; points[n*dimensions]; out[n]
// const: dimensions=3
void norms(long n, long dimensions, const float *restrict points, float *restrict out) {
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long j = 0; j < dimensions; j++)
      sum += points[i * dimensions + j] * points[i * dimensions + j];
    out[i] = sum;
  }
}
