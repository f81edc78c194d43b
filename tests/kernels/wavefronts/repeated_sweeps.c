// Sweeps of a solver over a grid of a known width, with a source term.
// args: n=140; u[(n+2)*70]; f[(n+2)*70]; times=2
// expect: wavefront
#include <stddef.h>
#include <stdint.h>

void repeated_sweeps(int n, int times, double u[][70], const double f[][70]) {
  for (int t = 0; t < times; t++)
    for (int y = 1; y <= n; y++)
      for (int x = 1; x < 69; x++)
        u[y][x] +=
            0.3 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x] - f[y][x]);
}
