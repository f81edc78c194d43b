// The back end's legalizer hangs on a doubling of bytes that are shuffled across blocks.
// args: n=300; a[8*n]=rand(0,65535); c[2*n+3]=rand(0,65535); y[8*n]
#include <stddef.h>
#include <stdint.h>

void doubled_fields(size_t n, const uint16_t *a, const uint16_t *c, uint8_t *y) {
  for (size_t i = 0; i < n; i++)
#pragma clang loop unroll(full)
    for (int k = 0; k < 8; k++)
      y[8 * i + k] = c[2 * i + k % 2 + 1] * 40000u + a[8 * i + k] + c[2 * i + k % 2] * 2;
}
