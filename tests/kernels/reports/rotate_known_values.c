// Rotates one of two constants and keeps the low byte. InstCombine simplifies an operand of the
// rotation, and keeps a range that no longer holds (llvm-project#222092).
// args: n=300; x[n]; out[n]
#include <stddef.h>
#include <stdint.h>

void rotate_known_values(size_t n, const int32_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint32_t word = x[i] > 0 ? 0xc0000140 : 0x40000280;
    out[i] = (uint8_t)(word << 2 | word >> 30);
  }
}
