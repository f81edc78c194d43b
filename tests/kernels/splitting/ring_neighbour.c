// The next element of a ring, without restrict.
// args: n=1100; x[n]; y[n]
// expect: split range
void ring_neighbour(unsigned long n, const int *x, int *y) {
  for (unsigned long i = 0; i < n; i++)
    y[i] = x[i] ^ x[(i + 1) % n];
}
