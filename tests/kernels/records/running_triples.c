// Undoes the differences between pixels of three bytes, and returns the last.
// args: n=900; in[3*n]; out[3*n]
// expect: scan
#include <stddef.h>
#include <stdint.h>

int running_triples(size_t n, const uint8_t *restrict in, uint8_t *restrict out) {
  uint8_t r = 7, g = 8, b = 9;
  for (size_t i = 0; i < n; i++) {
    *out++ = r += *in++;
    *out++ = g += *in++;
    *out++ = b += *in++;
  }
  return r | g << 8 | b << 16;
}
