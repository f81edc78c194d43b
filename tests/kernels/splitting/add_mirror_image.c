// Reads and writes cross in the middle.
// args: n=1100; x[n]
// expect: split range
#include <stddef.h>
#include <stdint.h>

void add_mirror_image(size_t n, uint8_t *x) {
  for (size_t i = 0; i < n; i++)
    x[i] += x[n - 1 - i];
}
