// Each cell of a torus adds up its neighbours.
// args: n=36; cells[n*n]=rand(0,1); out[n*n]
// expect: split range
#include <stdint.h>

void torus_neighbours(int n, const uint8_t *restrict cells, uint8_t *restrict out) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      int sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += cells[(y + dy + n) % n * n + (x + dx + n) % n];
      out[y * n + x] = sum;
    }
}
