// A CRC narrower than a byte, highest bit first. The table that replaces the loop is indexed by
// bits that are not moved to the top of the byte (llvm-project#213040).
// args: n=300; bytes[n]=rand(0,2**8-1); seeds[n]=rand(0,31); out[n]
// reference: unoptimized
#include <stddef.h>
#include <stdint.h>

typedef unsigned _BitInt(5) five;
typedef signed _BitInt(5) signed_five;

void crc_of_five_bits(size_t n, const uint8_t *restrict bytes, const uint8_t *restrict seeds,
                      uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    five crc = (five)seeds[i];
    uint8_t data = bytes[i];
    for (int bit = 0; bit < 8; bit++) {
      five moved = crc << 1;
      crc = (signed_five)(crc ^ (five)data) < 0 ? moved ^ (five)5 : moved;
      data <<= 1;
    }
    out[i] = crc;
  }
}
