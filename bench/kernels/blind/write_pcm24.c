// Writes floats as 24-bit little-endian samples.
// args: n=2048; in[n]=rand(-1.01,1.01); out[3*n]
// overlap: never
// gets: znver4 x86-64-v3: vectorized, early clamp, whole rows
#include <stddef.h>
#include <stdint.h>

void write_pcm24(const float *in, uint8_t *out, size_t n) {
  for (size_t i = 0; i < n; i++) {
    float s = in[i];
    if (s > 1.0f)
      s = 1.0f;
    else if (s < -1.0f)
      s = -1.0f;
    int32_t v = (int32_t)(s * 8388607.0f);
    *out++ = v;
    *out++ = v >> 8;
    *out++ = v >> 16;
  }
}
