// A nest whose rows are all short runs in a copy that has no stretches.
// args: n=200; width=pick(2,3,7,40); x[n*width]; out[n*width]
// gets: znver4 x86-64-v3: vectorized, split range
#include <stddef.h>
#include <stdint.h>

void short_rows_with_borders(size_t n, size_t width, const float *x, float *out) {
  for (size_t row = 0; row < n; row++, x += width, out += width)
    for (size_t i = 0; i < width; i++)
      out[i] = x[i > 0 ? i - 1 : 0] + x[i + 1 < width ? i + 1 : i];
}
