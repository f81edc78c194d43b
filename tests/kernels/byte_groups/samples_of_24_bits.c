// Three bytes make one signed sample.
// args: n=1100; bytes[3*n]; out[n]
// expect: interleave group
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void samples_of_24_bits(size_t n, const uint8_t *restrict bytes, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = bytes[3 * i] + bytes[3 * i + 1] * 256 + (int8_t)bytes[3 * i + 2] * 65536;
}
