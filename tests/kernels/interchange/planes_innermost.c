// Three loops in the opposite of their best order, counting down.
// args: n=40; height=3; depth=4; in[depth*height*n]; out[depth*height*n]
// expect: interchange
#include <stddef.h>
#include <stdint.h>

void planes_innermost(size_t n, size_t height, size_t depth, const int16_t *in, int16_t *out) {
  for (size_t x = n; x-- > 0;)
    for (size_t y = 0; y < height; y++)
      for (size_t z = depth; z-- > 0;)
        out[(z * height + y) * n + x] = in[(z * height + y) * n + x] + x - z;
}
