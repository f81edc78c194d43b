// Escape counts on an n by n grid. Each point takes its own number of steps,
// so the loop to vectorize is the one over columns, with a lane for each.
#include <stdint.h>

void mandelbrot(int n, int limit, int32_t counts[n][n]) {
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++) {
      float cr = -2 + 3.0f * column / n, ci = -1.5f + 3.0f * row / n;
      float zr = 0, zi = 0;
      int step = 0;
      while (step < limit && zr * zr + zi * zi <= 4) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        step++;
      }
      counts[row][column] = step;
    }
}
