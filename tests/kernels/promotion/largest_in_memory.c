// A maximum behind a pointer, from the end.
// args: n=1100; x[n]; largest[1]
// expect: promoted
void largest_in_memory(long n, const short *x, short *largest) {
  while (n--)
    if (x[n] > *largest)
      *largest = x[n];
}
