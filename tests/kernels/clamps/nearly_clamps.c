// Each of these differs from a clamp at one end.
// args: n=300; x[n]=pick(-2**31+1,2**31-1,-1,0,255,256,32767,32768,-32768,-32769,rand(-400,700))
// args: a[n]; b[n]; c[n]
// gets: znver4 x86-64-v3: vectorized
#include <stdint.h>

void nearly_clamps(int n, const int *x, uint8_t *restrict a, int *restrict b, int16_t *restrict c) {
  for (int i = 0; i < n; i++) {
    int v = x[i];
    a[i] = v & ~255 ? v >> 31 : v;
    b[i] = v & ~255 ? ~v >> 31 : v;
    c[i] = v < -1 ? 0 : v > 255 ? 257 : v;
  }
}
