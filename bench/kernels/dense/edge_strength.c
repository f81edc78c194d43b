// Two 3 by 3 gradients of a byte image.
// args: n=160; image[n*n]; edges[n*n]
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void edge_strength(size_t n, const uint8_t *image, uint8_t *edges) {
  for (size_t y = 1; y + 1 < n; y++)
    for (size_t x = 1; x + 1 < n; x++) {
      const uint8_t *up = image + (y - 1) * n + x, *here = up + n, *down = here + n;
      int across = up[1] - up[-1] + 2 * (here[1] - here[-1]) + down[1] - down[-1];
      int along = down[-1] - up[-1] + 2 * (down[0] - up[0]) + down[1] - up[1];
      int strength = abs(across) + abs(along);
      edges[y * n + x] = strength > 255 ? 255 : strength;
    }
}
