// Sixteen packed rows add up in a vector, and their loop is then unrolled.
// args: n=20; pitch=rand(-n,n); a[30*n+16]; b[256]
// gets: znver4 x86-64-v3: packed
#include <stdint.h>

unsigned wide_tile_energy(int n, int pitch, const uint8_t *a, const uint8_t *b) {
  unsigned total = 7;
  for (int y = 0; y < 16; y++)
    for (int x = 0; x < 16; x++) {
      const int gap = a[15 * n + y * pitch + x] - b[16 * y + x];
      total += gap * gap;
    }
  return total;
}
