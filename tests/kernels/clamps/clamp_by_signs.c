// Four spellings of a clamp without a second comparison.
// args: n=300; x[n]=pick(-2**31+1,2**31-1,-1,0,255,256,32767,32768,-32768,-32769,rand(-400,700))
// args: a[n]; b[n]; c[n]; d[n]
// gets: znver4 x86-64-v3: vectorized, clamp
#include <stdint.h>

void clamp_by_signs(int n, const int *x, uint8_t *restrict a, uint8_t *restrict b,
                    int16_t *restrict c, uint8_t *restrict d) {
  for (int i = 0; i < n; i++) {
    int v = x[i], above = v & ~(v >> 31);
    a[i] = v & ~255 ? -v >> 31 : v;
    b[i] = (unsigned)v < 1024 ? v >> 2 : ~v >> 31;
    c[i] = (v + 32768u) & ~65535u ? (v >> 31) ^ 32767 : v;
    d[i] = above | -(above > 255);
  }
}
