// C compares the bytes as ints, which must not hide the minimum and the maximum.
// args: n=1100; gain=rand(0,256); a[n]; b[n]
// gets: znver4 x86-64-v3: vectorized, reduction
#include <stddef.h>
#include <stdint.h>

int least_and_greatest_byte(int n, int gain, const uint8_t *a, const uint8_t *b) {
  uint8_t least = 200, most = 9;
  for (int i = 0; i < n; i++) {
    int v = (a[i] * gain + b[i] * (256 - gain)) >> 8;
    least = (uint8_t)v < least ? (uint8_t)v : least;
    if ((uint8_t)v > most)
      most = v;
  }
  return most << 8 | least;
}
