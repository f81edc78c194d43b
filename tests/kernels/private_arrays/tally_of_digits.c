// Counters of each iteration's own.
// args: n=1100; x[n]; y[n]
// expect: private array
void tally_of_digits(long n, const unsigned *x, unsigned *y) {
  for (long i = 0; i < n; i++) {
    unsigned seen[4] = {0};
    for (int digit = 0; digit < 5; digit++)
      seen[x[i] >> 2 * digit & 3]++;
    y[i] = seen[0] * seen[1] + seen[3];
  }
}
