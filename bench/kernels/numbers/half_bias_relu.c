// Adds a bias, then a leaky ReLU, in half precision.
// args: n=4000; a[n]=rand(0x2c00,0x4400)+pick(0,0x8000); bias[n]=rand(0x2c00,0x4400)+pick(0,0x8000)
// gets: znver4 x86-64-v3: vectorized
#include <stddef.h>
#include <stdint.h>

void half_bias_relu(size_t n, uint16_t *restrict a, const uint16_t *restrict bias) {
  _Float16 *x = (_Float16 *)a;
  const _Float16 *b = (const _Float16 *)bias;
  for (size_t i = 0; i < n; i++) {
    _Float16 v = x[i] + b[i];
    x[i] = v > 0 ? v : v * (_Float16)0.125f;
  }
}
