// Both factors are signed bytes.
// args: n=1100; a[n]=rand(-128,127); b[n]=pick(-128,rand(-128,127))
// expect: dot product
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

int dot_of_signed_bytes(size_t n, const int8_t *a, const int8_t *b) {
  int sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
