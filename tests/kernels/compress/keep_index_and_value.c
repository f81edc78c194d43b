// Appends the index and the value of each positive element, by pointer.
// args: n=1100; x[n]; out[2*n]
// expect: compress, fields in words
#include <stddef.h>

long keep_index_and_value(int n, const int *restrict x, int *restrict out) {
  int *next = out;
  for (int i = 0; i < n; i++)
    if (x[i] > 0) {
      *next++ = i;
      *next++ = x[i];
    }
  return next - out;
}
