// Sixty-four 16-bit entries, applied in place by pointer.
// args: n=1100; steps[64]; x[n]=rand(0,65535)
// expect: table in registers
// chosen: znver4
#include <stddef.h>
#include <stdint.h>

void short_steps(const uint16_t steps[static restrict 64], uint16_t *restrict x, size_t n) {
  for (uint16_t *end = x + n; x < end; x++)
    *x = steps[*x >> 10];
}
