// Packs two forms of a complemented 7-bit field into a short. The field's mask was dropped for a
// use that needed it (llvm-project#69965).
// args: n=300; x[n]=rand(0,2**8-1); out[n]
#include <stddef.h>
#include <stdint.h>

void pack_complement_twice(size_t n, const uint8_t *restrict x, uint16_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint8_t field = 127 - (x[i] & 127);
    out[i] = (uint16_t)((field | 128) << 8 | (uint8_t)(field << 1));
  }
}
