// The condition is narrowed to 16 bits after the store has been found to be a compress.
// args: n=1100; a[n]; b[n]; out[n]
// expect: compress
long narrowed_condition(long n, const unsigned char a[restrict n],
                        const unsigned char b[restrict n], unsigned char out[restrict n]) {
  long kept = 0;
  for (long i = 0; i < n; i++)
    if (a[i] * b[i] <= 9000)
      out[kept++] = a[i];
  return kept;
}
