// Reduces a row of gray to black and white, and carries the error to the right.
// args: n=2000; gray[n]; out[n]
// gets: znver4 x86-64-v3: scalar
#include <stddef.h>
#include <stdint.h>

void dither_row(const uint8_t *gray, uint8_t *out, size_t n) {
  int error = 0;
  for (size_t x = 0; x < n; x++) {
    int wanted = gray[x] + error;
    out[x] = wanted >= 128 ? 255 : 0;
    error = wanted - out[x];
  }
}
