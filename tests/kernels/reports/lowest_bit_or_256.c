// Shifts 1 by the trailing zeros of a byte, of which zero has eight. The back end isolated the
// lowest bit, which zero lacks (llvm-project#94824).
// args: n=300; x[n]=pick(0,rand(0,255)); out[n]
#include <stddef.h>
#include <stdint.h>

void lowest_bit_or_256(size_t n, const uint8_t *restrict x, uint16_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = 1 << (x[i] ? __builtin_ctz(x[i]) : 8);
}
