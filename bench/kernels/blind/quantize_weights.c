// Scales groups of 32 weights to signed bytes, each group by its own largest magnitude.
// args: n=64; weights[32*n]; quantized[32*n]; scales[n]
// overlap: never
// gets: znver4 x86-64-v3: vectorized, exact float extreme
#include <math.h>
#include <stdint.h>

void quantize_weights(const float *weights, int8_t *quantized, float *scales, int n) {
  for (int g = 0; g < n; g++) {
    float largest = 1e-9f;
    for (int k = 0; k < 32; k++)
      largest = fmaxf(largest, fabsf(weights[g * 32 + k]));
    scales[g] = largest / 127;
    float inverse = 127 / largest;
    for (int k = 0; k < 32; k++)
      quantized[g * 32 + k] = (int8_t)roundf(weights[g * 32 + k] * inverse);
  }
}
