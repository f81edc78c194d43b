// Two vectorized inner loops have one fold, which a running total still needs.
// args: n=30; a[64*n]; b[64*n]; out[n]
// gets: znver4 x86-64-v3: vectorized

unsigned sums_of_vectorized_rows(int n, const unsigned *restrict a, const unsigned *restrict b,
                                 unsigned *restrict out) {
  unsigned all = 0, bits = 0;
  for (int y = 0; y < n; y++, a += 64, b += 64) {
    unsigned first = 0, second = 0, seen = 0;
    for (int x = 0; x < 32; x++)
      first += a[x] * b[x];
    for (int x = 32; x < 64; x++) {
      second += a[x] ^ b[x];
      seen ^= a[x] + x;
    }
    out[y] = all += first + second;
    bits ^= seen;
  }
  return bits;
}
