// Three-byte pixels are reordered in place.
// args: n=1100; pixels[3*n]
// expect: whole rows
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

void swap_red_and_blue(size_t n, uint8_t *pixels) {
  for (; n--; pixels += 3) {
    uint8_t red = pixels[0];
    pixels[0] = pixels[2];
    pixels[2] = red;
  }
}
