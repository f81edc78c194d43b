// A 16-bit CRC loop whose 8-bit data never reaches the tested bit. The table lookup that replaces
// it shifts the data by its whole width (llvm-project#207231).
// args: n=300; bytes[n]=rand(0,2**8-1); seeds[n]=rand(0,2**16-1); out[n]
#include <stddef.h>
#include <stdint.h>

void crc_with_narrow_data(size_t n, const uint8_t *restrict bytes, const uint16_t *restrict seeds,
                          uint16_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint16_t crc = seeds[i];
    uint8_t data = bytes[i];
    for (int bit = 0; bit < 8; bit++) {
      uint16_t moved = crc << 1;
      crc = (int16_t)(crc ^ data) < 0 ? moved ^ 0x1021 : moved;
      data <<= 1;
    }
    out[i] = crc;
  }
}
