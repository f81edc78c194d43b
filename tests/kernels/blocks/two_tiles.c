// Two tiles of bytes, each at pitches of both signs, with pointers that step from row to row.
// args: n=45; from[400]; to[400]
// gets: znver4 x86-64-v3: packed, alias guard
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) static void sharpen(const uint8_t *from, ptrdiff_t down, uint8_t *to,
                                              ptrdiff_t up) {
  for (int y = 0; y < 4; y++, from += down, to += up)
    for (int x = 0; x < 4; x++) {
      const int v = (5 * from[x] - from[x + 1] - 2 * to[x]) >> 1;
      to[x] = v < 0 ? 0 : v > 255 ? 255 : v;
    }
}

void two_tiles(int n, const uint8_t *from, uint8_t *to) {
  for (int i = 0; i < n; i++)
    for (int j = -9; j <= 9; j += 3)
      sharpen(from + 200, j, to + 200 - i, i - 12);
}
