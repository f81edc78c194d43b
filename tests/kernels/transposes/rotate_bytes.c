// A quarter turn of a byte image.
// args: n=140; width=35; in[n*width]; out[n*width]
// expect: register transpose
#include <stddef.h>
#include <stdint.h>

void rotate_bytes(size_t n, size_t width, const uint8_t *restrict in, uint8_t *restrict out) {
  for (size_t y = 0; y < n; y++)
    for (size_t x = 0; x < width; x++)
      out[x * n + (n - 1 - y)] = in[y * width + x];
}
