// Eight steps of a CRC, whose shifted data is used afterwards. LoopIdiomRecognize replaced the
// steps by a table, and left that data poison (llvm-project#165382).
// args: n=300; x[n]=rand(0,2**16-1); rest[n]
#include <stddef.h>
#include <stdint.h>

uint16_t crc_keeps_its_data(size_t n, const uint16_t *restrict x, uint16_t *restrict rest) {
  uint16_t crc = 0xffff;
  for (size_t i = 0; i < n; i++) {
    uint16_t data = x[i];
    for (int bit = 0; bit < 8; bit++) {
      crc = (crc ^ data) & 0x8000 ? (uint16_t)(crc << 1 ^ 0x1021) : (uint16_t)(crc << 1);
      data <<= 1;
    }
    rest[i] = data;
  }
  return crc;
}
