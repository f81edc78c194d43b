// Three bytes are copied by a call.
// args: n=1100; rgb[3*n]; rgba[4*n]
// overlap: never
// expect: vectorized
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void pad_by_memcpy(size_t n, const uint8_t *rgb, uint8_t *rgba) {
  for (size_t i = 0; i < n; i++) {
    memcpy(rgba + 4 * i, rgb + 3 * i, 3);
    rgba[4 * i + 3] = 255;
  }
}
