// A ring buffer's position is reset when it reaches the end.
// args: n=1100; size=257; start=200; x[n]; ring[257]
// expect: split range

int write_ring(int n, int size, int start, const float *restrict x, float *restrict ring) {
  int at = start;
  for (int i = 0; i < n; i++) {
    ring[at] += x[i];
    if (++at == size)
      at = 0;
  }
  return at;
}
