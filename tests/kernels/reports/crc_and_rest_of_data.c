// Uses the shifted data after a CRC loop. Replacing the loop by a table left that use with poison
// (llvm-project#165382).
// args: n=300; words[n]=rand(0,2**16-1); seeds[n]=rand(0,2**16-1); out[n]
#include <stddef.h>
#include <stdint.h>

void crc_and_rest_of_data(size_t n, const uint16_t *restrict words, const uint16_t *restrict seeds,
                          uint16_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint16_t crc = seeds[i], data = words[i];
    for (int bit = 0; bit < 8; bit++) {
      uint16_t moved = crc << 1;
      crc = (int16_t)(crc ^ data) < 0 ? moved ^ 0x8005 : moved;
      data <<= 1;
    }
    out[i] = crc + data;
  }
}
