// Rewrites every field of records that hold a float, two halves and four bytes.
// args: n=600; raw[3*n]=rand(0,2**29); out[3*n]
// overlap: never
// expect: fields in words
#include <stddef.h>
#include <stdint.h>

struct vertex {
  float depth;
  int16_t u, v;
  uint8_t r, g, b, a;
};

void mixed_widths_update(int n, const uint32_t *raw, uint32_t *out) {
  const struct vertex *from = (const struct vertex *)raw;
  struct vertex *to = (struct vertex *)out;
  for (int i = n - 1; i >= 0; i--) {
    struct vertex x = from[i];
    to[i].depth = -x.depth;
    to[i].u = x.v + x.a;
    to[i].v = x.u;
    to[i].r = x.b, to[i].g = x.g / 2, to[i].b = x.r, to[i].a = 255;
  }
}
