// Switches on the low byte of a value that is 0 or -1. A flag on the truncation outlived its
// reason, and neither case was taken (llvm-project#152630).
// args: n=300; x[n]=rand(0,2**8-1); out[n]
#include <stddef.h>
#include <stdint.h>

void switch_on_narrowed_mask(size_t n, const uint8_t *restrict x, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t mask = x[i] & 1 ? 0 : -1;
    switch ((int8_t)(x[i] > 200 ? x[i] : mask)) {
    case -1:
      out[i] = 3;
      break;
    case 0:
      out[i] += 4;
      break;
    }
  }
}
