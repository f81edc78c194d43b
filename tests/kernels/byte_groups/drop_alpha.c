// Groups of four become groups of three, and the arrays may overlap.
// args: n=1100; bgra[4*n]; rgb[3*n]
// expect: records in lanes
// chosen: znver4 x86-64-v3
#include <stdint.h>

void drop_alpha(unsigned n, const uint8_t *bgra, uint8_t *rgb) {
  for (unsigned i = 0; i < n; i++, bgra += 4) {
    *rgb++ = bgra[2];
    *rgb++ = bgra[1];
    *rgb++ = bgra[0];
  }
}
