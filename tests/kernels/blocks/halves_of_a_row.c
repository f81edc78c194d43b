// Two pointers that move in step write the halves of one row.
// args: n=40; pitch=rand(-20,20); in[40*n+16]; out[16*n]
// gets: znver4 x86-64-v3: packed, alias guard
#include <stdint.h>

void halves_of_a_row(int n, long pitch, const uint8_t *in, uint8_t *out) {
  uint8_t *even = out, *odd = out + 8;
  in += 20 * n;
  for (int y = 0; y < n; y++, even += 16, odd += 16, in += pitch)
    for (int x = 0; x < 8; x++) {
      even[x] = in[2 * x];
      odd[x] = in[2 * x + 1];
    }
}
