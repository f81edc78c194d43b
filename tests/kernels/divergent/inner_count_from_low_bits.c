// LLVM keeps the inner loop's count in a counter of three bits.
// args: n=300; a[7]; b[n+7]; y[n]
// expect: divergent inner loop
#include <stdint.h>

void inner_count_from_low_bits(int n, const uint16_t *a, const double *b, double *y) {
  for (int i = n; i-- > 0;) {
    double total = 2;
    for (int j = 0; j < (i & 7); j++)
      total = total * 31 + a[j] * b[i + j];
    y[i] = total;
  }
}
