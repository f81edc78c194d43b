// The bytes above a tile are a vector, and those beside it stay scalar.
// args: image[17*24]
// gets: znver4 x86-64-v3: packed
#include <stdint.h>

unsigned edge_mean(const uint8_t *image) {
  unsigned total = 16;
  for (int i = 0; i < 16; i++)
    total += image[1 + i] + image[24 * (i + 1)];
  return total >> 5;
}
