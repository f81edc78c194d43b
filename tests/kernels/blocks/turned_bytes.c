// A transposition of 8 by 8 bytes between two pitches of either sign.
// args: n=30; from[500]; to[500]
// gets: znver4 x86-64-v3: packed, alias guard, several rows
#include <stdint.h>

__attribute__((noinline)) static void turn(const uint8_t *from, int down, uint8_t *to, int up) {
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 8; x++)
      to[y * up + x] = from[x * down + y];
}

void turned_bytes(int n, const uint8_t *from, uint8_t *to) {
  turn(from + 240, 20 - n, to + 240, n - 3);
  turn(from + 240, n, to + 240, 8);
}
