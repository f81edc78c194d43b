// A dot product of half-precision embeddings, summed in float.
// args: n=1536; a[n]=rand(0x2c00,0x4400)+pick(0,0x8000); b[n]=rand(0x2c00,0x4400)+pick(0,0x8000)
// fp: relaxed
// gets: znver4 x86-64-v3: vectorized, reduction
#include <stddef.h>
#include <stdint.h>

float half_dot(size_t n, const uint16_t *a, const uint16_t *b) {
  const _Float16 *x = (const _Float16 *)a, *y = (const _Float16 *)b;
  float sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += (float)x[i] * (float)y[i];
  return sum;
}
