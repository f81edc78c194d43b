// Each block of 32 values has one scale.
// args: n=1100; q[n]; scale[(n+31)//32]; out[n]
// expect: repeated elements
#include <stddef.h>
#include <stdint.h>

void block_scales(size_t n, const int8_t *restrict q, const float *restrict scale,
                  float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = q[i] * scale[i / 32];
}
