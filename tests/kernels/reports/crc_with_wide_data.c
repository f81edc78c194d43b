// A CRC loop, highest bit first, that tests the top bit of data wider than the CRC. It is taken for
// a true CRC, though the two are not aligned (llvm-project#203405).
// args: n=300; words[n]=rand(0,2**16-1); seeds[n]=rand(0,2**8-1); out[n]
#include <stddef.h>
#include <stdint.h>

void crc_with_wide_data(size_t n, const uint16_t *restrict words, const uint8_t *restrict seeds,
                        uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint8_t crc = seeds[i];
    uint16_t data = words[i];
    for (int bit = 0; bit < 16; bit++) {
      uint8_t moved = crc << 1;
      crc = (int16_t)(crc ^ data) < 0 ? moved ^ 0x1d : moved;
      data <<= 1;
    }
    out[i] = crc;
  }
}
