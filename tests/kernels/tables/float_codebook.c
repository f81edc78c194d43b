// Sixteen floats of a stated extent.
// args: n=1100; book[16]; code[n]=rand(0,15); out[n]
// expect: gather, table in registers
// chosen: znver4 x86-64-v3
#include <stddef.h>
#include <stdint.h>

void float_codebook(size_t n, const float book[static restrict 16], const uint8_t *restrict code,
                    float *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = book[code[i]];
}
