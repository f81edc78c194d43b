// Rows of words become rows of bytes, at pitches of their own. One guard serves all rows.
// args: n=70; rows=5; pitch=80; a[rows*n]=rand(-32768,32767); out[rows*pitch]
// gets: znver4 x86-64-v3: vectorized, alias guard
#include <stdint.h>

void rows_of_unlike_sizes(int n, int rows, int pitch, const int16_t *a, uint8_t *out) {
  for (; rows > 0; rows--, a += n, out += pitch)
    for (int x = 0; x < n; x++)
      out[x] = a[x] >> 3;
}
