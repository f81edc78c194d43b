// Stores both bytes of a 12-bit value. The stores were merged into one of the word that it was cut
// from (llvm-project#90936, llvm-project#91038).
// args: n=300; x[n]=rand(0,2**16-1); out[2*n]
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>

void bytes_of_short_field(size_t n, const uint16_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    out[2 * i] = (uint8_t)x[i];
    out[2 * i + 1] = (uint8_t)((unsigned _BitInt(12))x[i] >> 8);
  }
}
