// The total may be one of the elements.
// args: n=1100; x[n]; total[1]
// expect: reduction
void total_in_memory(int n, const unsigned *x, unsigned *total) {
  for (int i = 0; i < n; i++)
    *total += x[i];
}
