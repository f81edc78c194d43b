// Each byte is relative to the same channel of the pixel before.
// args: n=1100; row[n]
// expect: forwarded
#include <stdint.h>

void undo_pixel_deltas(unsigned n, uint8_t *row) {
  for (unsigned i = 3; i < n; i++)
    row[i] += row[i - 3];
}
