// Compares the low byte of a 24-bit value with its high byte. The back end compares the value with
// a rotation, though 16 does not divide 24 (llvm-project#220542).
// args: n=300; x[n]=pick(0x120012,0x343434,0x56ff56,rand(0,2**24-1)); out[n]
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>

typedef unsigned _BitInt(24) word;

void repeats_in_24_bits(size_t n, const uint32_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    word v = (word)x[i];
    out[i] = (word)(v << 16) == (word)(v & (word)0xff0000);
  }
}
